package dev.skiff;

import java.util.Arrays;
import java.util.Map;

/**
 * Makes a {@link Model} from calls of {@link Ops} and of other models.
 *
 * <pre>{@code
 * try (GraphBuilder graph = new GraphBuilder()) {
 *   Tensor image = graph.input("image", DataType.FLOAT32, -1, 1, 8, 8);
 *   return graph.build(Map.of("digit", Ops.argmax(classifier.run(image).get(0))));
 * }
 * }</pre>
 *
 * <p>A call with a symbolic tensor among its arguments is recorded instead of run, and its results
 * are symbolic. Any ordinary tensor in such a call is copied into the graph, as a constant. A model
 * that is called keeps its own options and shares its weights, and may be closed afterwards.
 *
 * <p>Any number of threads may add to one graph.
 */
public final class GraphBuilder implements AutoCloseable {
  final Handle handle;

  /** Starts an empty graph. */
  public GraphBuilder() {
    handle = new Handle(this, Native.makeGraphBuilder(), Native::freeGraphBuilder);
  }

  /**
   * Adds an input, after any others. Runs must keep to its data type and rank; its sizes are hints,
   * with -1 for one that varies.
   *
   * @return a symbolic tensor
   * @throws SkiffException.InvalidArgument if the name is empty or taken
   */
  public Tensor input(String name, DataType dataType, long... shape) {
    return Native.addGraphInput(this, name, dataType, shape);
  }

  /**
   * Adds the gradient of {@code loss}, summed over its elements, by each float input.
   *
   * <p>The gradient passes through the models that the graph calls. To train one, make inputs of
   * its weights with {@link Model#withParameters}.
   *
   * @param noGrad an input among these gets no gradient, and nothing flows back through any other
   * @return symbolic tensors, under the inputs' names
   * @throws SkiffException.Unimplemented listing every op on the way that has no gradient
   */
  public Map<String, Tensor> backward(Tensor loss, Tensor... noGrad) {
    return Native.addGradients(this, loss, Arrays.asList(noGrad));
  }

  /** As {@link #build(Map, LoadOptions)}, with the default options. */
  public Model build(Map<String, Tensor> outputs) {
    return build(outputs, new LoadOptions());
  }

  /**
   * A model with all the inputs so far and these outputs. The builder can go on to build others.
   *
   * @param outputs in the map's order, which {@code Map.of} does not fix: to read several by
   *     position, give a {@link java.util.LinkedHashMap}
   */
  public Model build(Map<String, Tensor> outputs, LoadOptions options) {
    NamedTensors named = NamedTensors.byName(outputs);
    return Model.logged(
        options, monitor -> Native.buildModel(this, named.names, named.tensors, options, monitor));
  }

  /** Frees the graph, once its symbolic tensors are closed too. Its models are unaffected. */
  @Override
  public void close() {
    handle.close();
  }
}
