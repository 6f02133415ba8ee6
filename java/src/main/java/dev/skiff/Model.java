package dev.skiff;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A loaded model. Any number of threads may run it at once, and they share its weights. */
public final class Model implements AutoCloseable {
  private static final String[] BY_POSITION = {};

  final Handle handle;
  private final List<TensorInfo> inputs;
  private final List<TensorInfo> outputs;

  Model(long address) {
    handle = new Handle(this, address, Native::freeModel);
    inputs = ports(0, Native.inputCount(this));
    outputs = ports(inputs.size(), Native.outputCount(this));
  }

  /** As {@link #load(Path, LoadOptions)}, with the default options. */
  public static Model load(Path path) {
    return load(path, new LoadOptions());
  }

  /**
   * Loads a model in either of Paddle's formats.
   *
   * @param path a model's folder, its program file (.pdmodel or .json), or that file's name without
   *     the extension
   * @throws SkiffException.NotFound if there is no model there
   * @throws SkiffException.DataLoss if its files are damaged or do not belong together
   * @throws SkiffException.Unimplemented listing every op that Skiff lacks
   */
  public static Model load(Path path, LoadOptions options) {
    return Native.loadModel(path, options.device, options.threads, options.optimize);
  }

  /** As {@link #load(byte[], byte[], LoadOptions)}, with the default options. */
  public static Model load(byte[] program, byte[] weights) {
    return load(program, weights, new LoadOptions());
  }

  /** Loads from the contents of a model's two files, and keeps no reference to either. */
  public static Model load(byte[] program, byte[] weights, LoadOptions options) {
    return Native.modelFromBytes(
        program, weights, options.device, options.threads, options.optimize);
  }

  /** What the model takes, in order. */
  public List<TensorInfo> inputs() {
    return inputs;
  }

  /** What the model gives, in order. */
  public List<TensorInfo> outputs() {
    return outputs;
  }

  /**
   * Runs the model on inputs given by name, which it never writes.
   *
   * @return results that are the caller's to close: they outlive later runs, and the model
   * @throws SkiffException.InvalidArgument if a name, data type, rank or size is wrong
   */
  public Outputs run(Map<String, Tensor> inputs) {
    List<String> names = new ArrayList<>();
    List<Tensor> tensors = new ArrayList<>();
    inputs.forEach(
        (name, tensor) -> {
          names.add(name);
          tensors.add(tensor);
        });
    return new Outputs(outputs, Native.runModel(this, names.toArray(new String[0]), tensors));
  }

  /** As {@link #run(Map)}, with the inputs in the order of {@link #inputs}. */
  public Outputs run(List<Tensor> inputs) {
    return new Outputs(outputs, Native.runModel(this, BY_POSITION, inputs));
  }

  /** As {@link #run(Map)}, with the inputs in the order of {@link #inputs}. */
  public Outputs run(Tensor... inputs) {
    return run(Arrays.asList(inputs));
  }

  /** Frees the model, as soon as the runs that are under way have finished. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "Model " + inputs + " -> " + outputs;
  }

  private List<TensorInfo> ports(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(this::port)
        .collect(Collectors.toUnmodifiableList());
  }

  private TensorInfo port(int port) {
    return new TensorInfo(
        Native.portName(this, port), Native.portDataType(this, port), Native.portShape(this, port));
  }
}
