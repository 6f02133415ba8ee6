import dev.skiff.Model;
import dev.skiff.Outputs;
import dev.skiff.Tensor;
import java.nio.file.Path;
import java.util.Map;

/** Usage: ClassifyDigits MODEL IMAGES.npy */
final class ClassifyDigits {
  public static void main(String[] args) {
    try (Model model = Model.load(Path.of(args[0]));
        Tensor images = Tensor.load(Path.of(args[1])); // float32[N, 1, 8, 8]
        Outputs outputs = model.run(Map.of("image", images))) {
      float[] pixels = images.toFloatArray();
      float[] scores = outputs.get(0).toFloatArray();

      for (int n = 0; n < images.shape()[0]; n++) {
        int best = 0;
        for (int digit = 1; digit < 10; digit++) {
          if (scores[n * 10 + digit] > scores[n * 10 + best]) best = digit;
        }
        int percent = (int) (scores[n * 10 + best] * 100);
        for (int i = 0; i < 64; i++) {
          float pixel = pixels[n * 64 + i];
          System.out.print(pixel > 0.6f ? "##" : pixel > 0.2f ? "::" : "  ");
          if (i == 31) System.out.print("  is a " + best + " (" + percent + "%)");
          if (i % 8 == 7) System.out.println();
        }
        System.out.println();
      }
    }
  }
}
