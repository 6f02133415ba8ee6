package dev.skiff;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.function.Executable;

/** The demo's files, and the models and assertions that the tests share. */
final class Fixtures {
  static final Path DEMO = Path.of(System.getProperty("skiff.demo"));
  static final Path TAGGER = DEMO.resolve("../../tests/formats/tagger");
  static final Path WITH_VOCABULARY = DEMO.resolve("../../bindings/tests/vocabulary");

  static Model digits() {
    return Model.load(DEMO.resolve("pdmodel"));
  }

  static Tensor images() {
    return Tensor.load(DEMO.resolve("images.npy"));
  }

  /** A model from the float32 input "x", of the given rank, to the output "y". */
  static Model modelOf(int rank, UnaryOperator<Tensor> body) {
    return modelOf(rank, body, new LoadOptions());
  }

  @SuppressWarnings("try")
  static Model modelOf(int rank, UnaryOperator<Tensor> body, LoadOptions options) {
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder()) {
      long[] shape = new long[rank];
      Arrays.fill(shape, -1);
      return graph.build(
          Map.of("y", body.apply(graph.input("x", DataType.FLOAT32, shape))), options);
    }
  }

  /** Squares a matrix again and again, so the input's size sets how long each op takes. */
  static Model squarings(int count) {
    return modelOf(
        2,
        x -> {
          Tensor power = x;
          for (int i = 0; i < count; i++) {
            power = Ops.matmul(power, power);
          }
          return power;
        },
        new LoadOptions().threads(1));
  }

  /** The same numbers for the same shape. */
  static Tensor noise(long... shape) {
    try (Tensor zeros = Tensor.allocate(DataType.FLOAT32, shape)) {
      float[] values = new float[(int) zeros.size()];
      Random random = new Random(values.length);
      for (int i = 0; i < values.length; i++) {
        values[i] = random.nextFloat() - 0.5f;
      }
      return Tensor.of(values, shape);
    }
  }

  /** The elements of the first output. Closes the outputs. */
  static float[] floatsOf(Outputs outputs) {
    try (outputs) {
      return outputs.get(0).toFloatArray();
    }
  }

  /** Gives each of {@code count} new threads its number, and passes on any failure. */
  static void onThreads(int count, IntConsumer work) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    List<Callable<Object>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int number = i;
      tasks.add(Executors.callable(() -> work.accept(number)));
    }
    List<Future<Object>> ended = pool.invokeAll(tasks);
    pool.shutdown();
    for (Future<Object> task : ended) {
      task.get();
    }
  }

  /** Collects, and gives the cleaner time to act. */
  static void collectGarbage() throws InterruptedException {
    System.gc();
    Thread.sleep(20);
  }

  static void assertClosed(Tensor tensor) {
    assertFails(IllegalStateException.class, tensor::size, "Tensor is closed");
  }

  /** Asserts that {@code call} throws a {@code type} whose message has each of {@code words}. */
  static void assertFails(Class<? extends Throwable> type, Executable call, String... words) {
    String message = assertThrows(type, call).getMessage();
    for (String word : words) {
      assertTrue(message.contains(word), () -> "'" + word + "' is not in: " + message);
    }
  }

  private Fixtures() {}
}
