package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.assertClosed;
import static dev.skiff.Fixtures.floatsOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.Cancelled;
import dev.skiff.SkiffException.DeadlineExceeded;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.jupiter.params.provider.EnumSource;

final class LocaleTest {
  private static final Path PLAIN = Path.of("/usr/lib/locale/C.utf8");

  /** Prints what parsing and formatting numbers can affect. */
  static final class Report {
    public static void main(String[] args) {
      System.out.println(Fixtures.digits().inputs());
      System.out.println(Tensor.of(new double[] {1234.5}));
      Model fromJson = Model.load(Fixtures.DEMO.resolve("pir"));
      System.out.println(Arrays.toString(floatsOf(fromJson.run(Fixtures.images()))));
    }
  }

  @Test
  void aDecimalCommaChangesNothing(@TempDir Path locales) throws Exception {
    assumeTrue(Files.isDirectory(PLAIN), "there is no C.utf8 locale to derive one from");
    // Few machines have such a locale installed, so this makes one.
    Path comma = locales.resolve("de_DE.utf8");
    assertEquals(0, new ProcessBuilder("cp", "-rL", PLAIN.toString(), comma.toString()).start().waitFor());
    Path numeric = comma.resolve("LC_NUMERIC");
    Files.writeString(numeric, Files.readString(numeric, ISO_8859_1).replace('.', ','), ISO_8859_1);

    String output =
        new ChildJvm()
            .environment(Map.of("LOCPATH", locales.toString(), "LC_ALL", "de_DE.utf8"))
            .launcher(List.of("sh", "-c", "env printf '%.1f\\n' 1 && exec \"$@\"", "sh"))
            .start(Report.class)
            .output();
    assertEquals("1,0\n" + new ChildJvm().start(Report.class).output(), output);
    assertTrue(output.contains("1234.5"), output);
  }
}
