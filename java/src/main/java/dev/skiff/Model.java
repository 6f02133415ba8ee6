package dev.skiff;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/**
 * A loaded model: its weights and its functions, of which it runs one. Any number of threads may
 * use it at once, and they share its weights.
 */
public final class Model implements AutoCloseable {
  final Handle handle;
  private final ModelContents contents;
  private final String function;
  private final List<TensorInfo> inputs;
  private final List<TensorInfo> outputs;

  /** {@code contents} is null unless another function of the model has read them. */
  private Model(long address, ModelContents contents) {
    handle = new Handle(this, address, Native::freeModel);
    this.contents = contents != null ? contents : new ModelContents(this);
    function = Native.modelFunction(this);
    inputs = Native.modelInputs(this);
    outputs = Native.modelOutputs(this);
  }

  /** Another owner of the same model, which is closed separately. */
  Model(Model shared) {
    handle = shared.handle.shareWith(this);
    contents = shared.contents;
    function = shared.function;
    inputs = shared.inputs;
    outputs = shared.outputs;
    Cleaner.keepAlive(shared);
  }

  /** As {@link #load(Path, LoadOptions)}, with the default options. */
  public static Model load(Path path) {
    return load(path, new LoadOptions());
  }

  /**
   * Loads a model in ONNX, or in either of Paddle's formats.
   *
   * @param path a model's folder, its program file (.onnx, .pdmodel or .json), or that file's name
   *     without the extension. The file PREFIX.NAME.pdmodel or .json selects the function NAME
   * @throws SkiffException.NotFound if there is no model there
   * @throws SkiffException.DataLoss if its files are damaged or do not belong together
   * @throws SkiffException.Unimplemented listing every op that Skiff lacks
   */
  public static Model load(Path path, LoadOptions options) {
    return logged(options, monitor -> Native.loadModel(path, options, monitor));
  }

  /** As {@link #load(byte[], LoadOptions)}, with the default options. */
  public static Model load(byte[] onnx) {
    return load(onnx, new LoadOptions());
  }

  /** Loads from the contents of an ONNX file that holds its weights, and keeps no reference. */
  public static Model load(byte[] onnx, LoadOptions options) {
    return load(onnx, new byte[0], options);
  }

  /** As {@link #load(InputStream, LoadOptions)}, with the default options. */
  public static Model load(InputStream onnx) throws IOException {
    return load(onnx, new LoadOptions());
  }

  /**
   * Loads from a stream of an ONNX file that holds its weights. Reads it all, and leaves it open.
   */
  public static Model load(InputStream onnx, LoadOptions options) throws IOException {
    return load(onnx, new ByteArrayInputStream(new byte[0]), options);
  }

  /** As {@link #load(byte[], byte[], LoadOptions)}, with the default options. */
  public static Model load(byte[] program, byte[] weights) {
    return load(program, weights, new LoadOptions());
  }

  /** Loads from the contents of a model's two files, and keeps no reference to either. */
  public static Model load(byte[] program, byte[] weights, LoadOptions options) {
    return logged(options, monitor -> Native.modelFromBytes(program, weights, options, monitor));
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
    return load(Streams.readAll(program), Streams.readAll(weights), options);
  }

  /** The names of its functions, sorted. Most models have only "forward". */
  public List<String> functions() {
    return contents.functions;
  }

  /** The function that this object runs and describes: by default "forward", or else the first. */
  public String function() {
    return function;
  }

  /**
   * The same model, running another of its functions. It shares the weights, and is closed
   * separately.
   *
   * @throws SkiffException.NotFound listing the functions that there are
   */
  public Model function(String name) {
    return new Model(Native.modelForFunction(this, name), contents);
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
    return run(inputs, Run.DEFAULTS);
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
    return run(inputs, Run.DEFAULTS);
  }

  /** As {@link #run(Map, RunOptions)}, with the inputs in the order of {@link #inputs}. */
  public Outputs run(List<Tensor> inputs, RunOptions options) {
    return new Run(options).execute(this, NamedTensors.byPosition(inputs));
  }

  /** As {@link #runAsync(Map, RunOptions)}, with the default options. */
  public CompletableFuture<Outputs> runAsync(Map<String, Tensor> inputs) {
    return runAsync(inputs, Run.DEFAULTS);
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
    return runAsync(Arrays.asList(inputs), Run.DEFAULTS);
  }

  /** As {@link #runAsync(Map, RunOptions)}, with the inputs in the order of {@link #inputs}. */
  public CompletableFuture<Outputs> runAsync(List<Tensor> inputs, RunOptions options) {
    return AsyncRun.submit(this, NamedTensors.byPosition(inputs), options);
  }

  /**
   * The values that were saved beside its functions. Each is a Long, a Double, a String, or a List
   * of one of those.
   */
  public Map<String, Object> properties() {
    return contents.properties;
  }

  /** The vocabularies that are among its weights. */
  public Map<String, Vocabulary> vocabularies() {
    return contents.vocabularies;
  }

  /** The weights of all functions, sorted by name. A model that was built has none. */
  public List<TensorInfo> parameters() {
    return contents.parameters;
  }

  /**
   * A copy of a weight, as it was stored. It needs {@link LoadOptions#keepSource}.
   *
   * @throws SkiffException.NotFound if there is none of that name
   * @throws SkiffException.DataLoss if its file has been written to since loading
   */
  public Tensor parameter(String name) {
    return Native.modelParameter(this, name);
  }

  /**
   * The same model with copies of these tensors as its weights of those names. It is prepared anew,
   * which takes about as long as loading, and is closed separately. It needs {@link
   * LoadOptions#keepSource}.
   *
   * <p>If any tensor is symbolic, the result can only be run, which adds its ops to that graph.
   *
   * @throws SkiffException.NotFound for a name that is no weight's
   * @throws SkiffException.InvalidArgument for another data type or shape
   */
  public Model withParameters(Map<String, Tensor> parameters) {
    NamedTensors named = NamedTensors.byName(parameters);
    return new Model(Native.modelWithParameters(this, named.names, named.tensors), null);
  }

  /** As {@link #save(Path, SaveOptions)}, with the default options. */
  public void save(Path prefix) {
    save(prefix, new SaveOptions());
  }

  /**
   * Writes all functions, weights and properties as Paddle does, to files named after {@code
   * prefix}, and makes any folders that are missing. However it ends, the files are the old model
   * or the new one, or loading refuses them. It needs {@link LoadOptions#keepSource}.
   *
   * @throws SkiffException.Unimplemented listing every op that the format cannot express
   */
  public void save(Path prefix, SaveOptions options) {
    Objects.requireNonNull(options, "options");
    try (Monitor monitor = Native.makeMonitor()) {
      Native.saveModel(this, prefix, options, monitor);
      monitor.replayLog(options.log);
    }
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
  static Model logged(LoadOptions options, ToLongFunction<Monitor> load) {
    return Monitor.logged(
        options.log, Model::close, monitor -> new Model(load.applyAsLong(monitor), null));
  }
}
