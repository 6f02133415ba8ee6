import dev.skiff.Ops;
import dev.skiff.Skiff;
import dev.skiff.Tensor;
import java.nio.file.Path;
import java.util.Arrays;

/** Fails unless the model in the demo's folder reads its digits. `skiff bind` writes Digits. */
public final class Consumer {
  public static void main(String[] args) {
    try (Digits model = Digits.load(Path.of(args[0], "pir"));
        Tensor images = Tensor.load(Path.of(args[0], "images.npy"));
        Tensor labels = Tensor.load(Path.of(args[0], "labels.npy"));
        Digits.Result scores = model.run(images);
        Tensor digits = Ops.argmax(scores.fetchName0())) {
      if (!Arrays.equals(labels.toLongArray(), digits.toLongArray())) {
        throw new AssertionError("read " + digits + ", not " + labels);
      }
      System.out.println("Skiff " + Skiff.version() + " read " + digits);
    }
  }
}
