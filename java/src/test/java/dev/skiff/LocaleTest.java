package dev.skiff;

import static dev.skiff.Fixtures.floatsOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    assertEquals(
        0, new ProcessBuilder("cp", "-rL", PLAIN.toString(), comma.toString()).start().waitFor());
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
