import dev.skiff.DataType;
import dev.skiff.GraphBuilder;
import dev.skiff.Model;
import dev.skiff.Ops;
import dev.skiff.Outputs;
import dev.skiff.Tensor;
import dev.skiff.TensorInfo;
import dev.skiff.TensorScope;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Usage: FineTune MODEL IMAGES.npy LABELS.npy PREFIX
 *
 * <p>Teaches the digit classifier to read mirror writing, by gradient descent on its last layer.
 */
@SuppressWarnings("try") // A TensorScope works by being open.
final class FineTune {
  private static final List<String> LAST_LAYER = List.of("linear_0.w_0", "linear_0.b_0");

  public static void main(String[] args) {
    try (TensorScope scope = TensorScope.open();
        Model classifier = Model.load(Path.of(args[0]));
        Model step = trainingStep(classifier)) {
      Map<String, Tensor> inputs = new HashMap<>();
      inputs.put("images", Ops.flip(Tensor.load(Path.of(args[1])), -1));
      inputs.put("labels", Ops.reshape(Tensor.load(Path.of(args[2])), -1, 1));
      LAST_LAYER.forEach(name -> inputs.put(name, classifier.parameter(name)));

      for (int i = 0; i <= 50; i++) {
        Outputs outputs = step.run(inputs);
        LAST_LAYER.forEach(name -> inputs.put(name, outputs.get(name)));
        if (i % 10 == 0) {
          System.out.printf(Locale.ROOT, "loss %.4f%n", outputs.get("loss").toFloatArray()[0]);
        }
      }

      inputs.keySet().retainAll(LAST_LAYER);
      try (Model tuned = classifier.withParameters(inputs)) {
        tuned.save(Path.of(args[3]));
      }
    }
  }

  /** Takes a batch and the layer's weights. Gives the loss, and better weights. */
  private static Model trainingStep(Model classifier) {
    try (GraphBuilder graph = new GraphBuilder()) {
      Tensor images = graph.input("images", DataType.FLOAT32, -1, 1, 8, 8);
      Tensor labels = graph.input("labels", DataType.INT64, -1, 1);
      Map<String, Tensor> weights = new HashMap<>();
      for (TensorInfo info : classifier.parameters()) {
        if (LAST_LAYER.contains(info.name())) {
          weights.put(info.name(), graph.input(info.name(), info.dataType(), info.shape()));
        }
      }
      Tensor chances;
      try (Model trainable = classifier.withParameters(weights)) {
        chances = trainable.run(images).get(0);
      }
      var ofChances = new Ops.CrossEntropyWithSoftmaxOptions().useSoftmax(false);
      Tensor loss = Ops.mean(Ops.crossEntropyWithSoftmax(chances, labels, ofChances).loss());

      Map<String, Tensor> gradients = graph.backward(loss, images);
      Tensor rate = Tensor.of(new float[] {0.02f});
      Map<String, Tensor> outputs = new HashMap<>(Map.of("loss", loss));
      weights.forEach((name, old) -> outputs.put(name, Ops.sgd(old, rate, gradients.get(name))));
      return graph.build(outputs);
    }
  }
}
