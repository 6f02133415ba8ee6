import dev.skiff.DataType;
import dev.skiff.GraphBuilder;
import dev.skiff.Model;
import dev.skiff.ModelFormat;
import dev.skiff.Ops;
import dev.skiff.Outputs;
import dev.skiff.SaveOptions;
import dev.skiff.Tensor;
import dev.skiff.TensorScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Usage: SaveGraph MODEL IMAGES.npy FOLDER
 *
 * <p>Builds a graph around the digit classifier, and saves it in both of Paddle's formats, with an
 * input and its outputs.
 */
@SuppressWarnings("try") // A TensorScope works by being open.
final class SaveGraph {
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[2]);
    try (TensorScope scope = TensorScope.open();
        Model classifier = Model.load(Path.of(args[0]));
        Model reader = readerAround(classifier)) {
      reader.save(folder.resolve("pdmodel/reader"), new SaveOptions().format(ModelFormat.PDMODEL));
      reader.save(folder.resolve("pir/reader"), new SaveOptions().format(ModelFormat.JSON));

      Tensor levels = Ops.scale(Tensor.load(Path.of(args[1])), new Ops.ScaleOptions().scale(255));
      Tensor bytes = Ops.cast(Ops.reshape(levels, -1, 64), DataType.UINT8);
      bytes.save(Files.createDirectories(folder.resolve("inputs")).resolve("bytes.npy"));
      Outputs outputs = reader.run(bytes);
      for (int i = 0; i < outputs.size(); i++) {
        outputs.get(i).save(Files.createDirectories(folder.resolve("outputs")).resolve(i + ".npy"));
      }
    }
  }

  /** Takes rows of 64 bytes. Gives each row's digit, and the chances that it is even and odd. */
  private static Model readerAround(Model classifier) {
    float[] parities = new float[10 * 2];
    for (int digit = 0; digit < 10; digit++) {
      parities[2 * digit + digit % 2] = 1;
    }
    try (GraphBuilder graph = new GraphBuilder()) {
      Tensor bytes = graph.input("bytes", DataType.UINT8, -1, 64);
      Tensor pixels = Ops.divide(Ops.cast(bytes, DataType.FLOAT32), Tensor.of(new float[] {255}));
      Tensor scores = classifier.run(Ops.reshape(pixels, -1, 1, 8, 8)).get(0);
      Map<String, Tensor> outputs = new LinkedHashMap<>();
      outputs.put("digit", Ops.argmax(scores));
      outputs.put("parity", Ops.matmul(scores, Tensor.of(parities, 10, 2)));
      return graph.build(outputs);
    }
  }
}
