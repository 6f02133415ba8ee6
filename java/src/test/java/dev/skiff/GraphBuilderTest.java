package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.assertClosed;
import static dev.skiff.Fixtures.floatsOf;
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

@SuppressWarnings("try")
final class GraphBuilderTest {
  @Test
  void putsOpsAroundALoadedModel() {
    Model reader;
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder();
        Model digits = Fixtures.digits()) {
      Tensor bytes = graph.input("bytes", DataType.UINT8, -1, 1, 8, 8);
      Tensor image = Ops.divide(Ops.cast(bytes, DataType.FLOAT32), Tensor.of(new float[] {255}));
      reader = graph.build(Map.of("digit", Ops.argmax(digits.run(image).get(0))));
    }
    try (reader;
        TensorScope scope = TensorScope.open()) {
      Tensor bytes = Ops.cast(Ops.scale(Fixtures.images(), new Ops.ScaleOptions().scale(255)), DataType.UINT8);
      assertEquals("[bytes: uint8[-1, 1, 8, 8]]", reader.inputs().toString());
      assertArrayEquals(Tensor.load(Fixtures.DEMO.resolve("labels.npy")).toLongArray(), reader.run(bytes).get("digit").toLongArray());
    }
  }

  @Test
  void outputsKeepTheOrderOfTheMap() {
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder()) {
      Tensor x = graph.input("x", DataType.FLOAT32);
      Map<String, Tensor> outputs = new LinkedHashMap<>();
      outputs.put("sum", Ops.add(x, x));
      outputs.put("product", Ops.multiply(x, x));
      try (Model model = graph.build(outputs)) {
        assertEquals("[float32[] 6, float32[] 9]", model.run(Tensor.of(new float[] {3})).toString());
        assertTrue(model.inputs().get(0).hasRank());
      }
    }
  }

  @Test
  void aRankMayBeUnknown() {
    try (Model model = Fixtures.modelOf(2, Ops::squeeze)) {
      assertFalse(model.outputs().get(0).hasRank());
      assertEquals("y: float32 of any rank", model.outputs().get(0).toString());
    }
  }

  @Test
  void aSymbolicTensorHasOnlyADataType() {
    GraphBuilder graph = new GraphBuilder();
    try (Tensor x = graph.input("x", DataType.FLOAT32, 2)) {
      assertTrue(x.isSymbolic());
      assertEquals("symbolic float32", x.toString());
      assertFails(InvalidArgument.class, x::floats, "symbolic");
      assertFails(InvalidArgument.class, () -> graph.input("x", DataType.INT8), "'x'");
      graph.close();
      graph.close();
      assertFails(IllegalStateException.class, () -> graph.build(Map.of("y", x)), "GraphBuilder is closed");
    }
  }
}
