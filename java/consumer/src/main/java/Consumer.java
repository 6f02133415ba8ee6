import dev.skiff.Model;
import dev.skiff.Ops;
import dev.skiff.Outputs;
import dev.skiff.Skiff;
import dev.skiff.Tensor;
import java.nio.file.Path;
import java.util.Arrays;

/** Usage: Consumer DEMO_FOLDER. Fails unless the demo's model reads its digits. */
public final class Consumer {
  public static void main(String[] args) {
    try (Model model = Model.load(Path.of(args[0], "pir"));
        Tensor images = Tensor.load(Path.of(args[0], "images.npy"));
        Tensor labels = Tensor.load(Path.of(args[0], "labels.npy"));
        Outputs scores = model.run(images);
        Tensor digits = Ops.argmax(scores.get(0))) {
      if (!Arrays.equals(labels.toLongArray(), digits.toLongArray())) {
        throw new AssertionError("read " + digits + ", not " + labels);
      }
      System.out.println("Skiff " + Skiff.version() + " read " + digits);
    }
  }
}
