package dev.skiff;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A loaded model. Any number of threads may run it at once, and they share its weights. */
public final class Model implements AutoCloseable {
  final Handle handle;
  private final List<TensorInfo> inputs;
  private final List<TensorInfo> outputs;

  Model(long address) {
    handle = new Handle(this, address, Native::freeModel);
    inputs = ports(0, Native.inputCount(this));
    outputs = ports(inputs.size(), Native.outputCount(this));
  }

  /** Another owner of the same model, which is closed separately. */
  Model(Model shared) {
    handle = shared.handle.shareWith(this);
    inputs = shared.inputs;
    outputs = shared.outputs;
    Reference.reachabilityFence(shared);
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
    return logged(
        options,
        monitor ->
            Native.loadModel(
                path,
                options.device,
                options.threads,
                options.optimize,
                options.memoryLimit,
                options.precision.ordinal(),
                monitor));
  }

  /** As {@link #load(byte[], byte[], LoadOptions)}, with the default options. */
  public static Model load(byte[] program, byte[] weights) {
    return load(program, weights, new LoadOptions());
  }

  /** Loads from the contents of a model's two files, and keeps no reference to either. */
  public static Model load(byte[] program, byte[] weights, LoadOptions options) {
    return logged(
        options,
        monitor ->
            Native.modelFromBytes(
                program,
                weights,
                options.device,
                options.threads,
                options.optimize,
                options.memoryLimit,
                options.precision.ordinal(),
                monitor));
  }

  /** As {@link #load(InputStream, InputStream, LoadOptions)}, with the default options. */
  public static Model load(InputStream program, InputStream weights) throws IOException {
    return load(program, weights, new LoadOptions());
  }

  /** Loads from streams of a model's two files. Reads each to its end, and closes neither. */
  public static Model load(InputStream program, InputStream weights, LoadOptions options)
      throws IOException {
    // getResourceAsStream gives null for a name that is wrong.
    Objects.requireNonNull(program, "the stream of the program is null");
    Objects.requireNonNull(weights, "the stream of the weights is null");
    return load(program.readAllBytes(), weights.readAllBytes(), options);
  }

  /** What the model takes, in order. */
  public List<TensorInfo> inputs() {
    return inputs;
  }

  /** What the model gives, in order. */
  public List<TensorInfo> outputs() {
    return outputs;
  }

  /** As {@link #run(Map, RunOptions)}, with the default options. */
  public Outputs run(Map<String, Tensor> inputs) {
    return run(inputs, new RunOptions());
  }

  /**
   * Runs the model on inputs given by name, which it never writes. If any is symbolic, the call is
   * recorded in its {@link GraphBuilder} instead, and the options are unused.
   *
   * @return results that are the caller's to close: they outlive later runs, and the model
   * @throws SkiffException.InvalidArgument if a name, data type, rank or size is wrong
   */
  public Outputs run(Map<String, Tensor> inputs, RunOptions options) {
    return new Run(options).execute(this, NamedTensors.byName(inputs));
  }

  /** As {@link #run(List, RunOptions)}, with the default options. */
  public Outputs run(Tensor... inputs) {
    return run(Arrays.asList(inputs));
  }

  /** As {@link #run(List, RunOptions)}, with the default options. */
  public Outputs run(List<Tensor> inputs) {
    return run(inputs, new RunOptions());
  }

  /** As {@link #run(Map, RunOptions)}, with the inputs in the order of {@link #inputs}. */
  public Outputs run(List<Tensor> inputs, RunOptions options) {
    return new Run(options).execute(this, NamedTensors.byPosition(inputs));
  }

  /** As {@link #runAsync(Map, RunOptions)}, with the default options. */
  public CompletableFuture<Outputs> runAsync(Map<String, Tensor> inputs) {
    return runAsync(inputs, new RunOptions());
  }

  /**
   * Starts {@link #run(Map, RunOptions)} on {@link RunOptions#executor}. The model and the inputs
   * may be closed as soon as this returns, but the inputs must not be written until the run ends.
   *
   * <p>Cancelling the future, or completing it in any other way, stops the run before its next op
   * and frees its results. As with any {@code CompletableFuture}, cancelling one that is derived
   * from it does not.
   */
  public CompletableFuture<Outputs> runAsync(Map<String, Tensor> inputs, RunOptions options) {
    return AsyncRun.submit(this, NamedTensors.byName(inputs), options);
  }

  /** As {@link #runAsync(List, RunOptions)}, with the default options. */
  public CompletableFuture<Outputs> runAsync(Tensor... inputs) {
    return runAsync(Arrays.asList(inputs), new RunOptions());
  }

  /** As {@link #runAsync(Map, RunOptions)}, with the inputs in the order of {@link #inputs}. */
  public CompletableFuture<Outputs> runAsync(List<Tensor> inputs, RunOptions options) {
    return AsyncRun.submit(this, NamedTensors.byPosition(inputs), options);
  }

  /**
   * A model keeps the working memory of its largest run, for each run that has been under way at
   * once. This gives back all that is not in use; later runs allocate it again.
   */
  public void releaseIdleMemory() {
    Native.releaseIdleMemory(this);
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

  /** Makes a model with {@code load}, and passes what that reports to the log. */
  static Model logged(LoadOptions options, Function<Monitor, Model> load) {
    try (Monitor monitor = Native.makeMonitor()) {
      Model model = load.apply(monitor);
      try {
        monitor.replayLog(options.log);
      } catch (RuntimeException | Error failure) {
        model.close();
        throw failure;
      }
      return model;
    }
  }

  private List<TensorInfo> ports(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(this::port)
        .collect(Collectors.toUnmodifiableList());
  }

  private TensorInfo port(int port) {
    return new TensorInfo(
        Native.portName(this, port),
        Native.portDataType(this, port),
        Native.portHasRank(this, port),
        Native.portLodLevel(this, port),
        Native.portShape(this, port));
  }
}
