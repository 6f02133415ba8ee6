package dev.skiff;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** The demo's files, and assertions that the tests share. */
final class Fixtures {
  static final Path DEMO = Path.of(System.getProperty("skiff.demo"));

  static Model digits() {
    return Model.load(DEMO.resolve("pdmodel"));
  }

  static Tensor images() {
    return Tensor.load(DEMO.resolve("images.npy"));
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
