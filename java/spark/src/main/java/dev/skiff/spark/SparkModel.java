package dev.skiff.spark;

import dev.skiff.LoadOptions;
import dev.skiff.Model;
import dev.skiff.Outputs;
import dev.skiff.Tensor;
import dev.skiff.TensorInfo;
import dev.skiff.TensorScope;
import java.nio.file.Path;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/**
 * Runs a model on each row.
 *
 * <pre>{@code
 * Dataset<Row> scored = new SparkModel(path).input("image", "pixels", 1, 1, 8, 8).transform(rows);
 * }</pre>
 *
 * <p>The path is the driver's. The model's bytes are broadcast, and loaded once in each executor.
 */
public final class SparkModel {
  private final Path path;
  private final Map<String, Map.Entry<String, long[]>> inputs = new LinkedHashMap<>();
  private final Map<String, String> outputs = new LinkedHashMap<>();
  private OptionsFactory<LoadOptions> options = LoadOptions::new;
  private String errorColumn = "error";

  /** The path is as for {@link Model#load(Path)}. */
  public SparkModel(Path path) {
    this.path = Objects.requireNonNull(path, "path");
  }

  /**
   * Feeds one of the model's inputs from a column, which holds an array of numbers or booleans, or
   * binary for uint8. They are cast to the input's type.
   *
   * @param shape what a row's elements fill. One size may be -1, which then takes what is left
   */
  public SparkModel input(String name, String column, long... shape) {
    inputs.put(Objects.requireNonNull(name, "name"), new SimpleEntry<>(column, shape.clone()));
    return this;
  }

  /**
   * Adds one of the model's outputs as a column of {shape, values}. If none is named, they all are,
   * as output_0, output_1 and so on.
   */
  public SparkModel output(String name, String column) {
    outputs.put(Objects.requireNonNull(column, "column"), Objects.requireNonNull(name, "name"));
    return this;
  }

  /** How the model is to run. */
  public SparkModel options(OptionsFactory<LoadOptions> options) {
    this.options = Objects.requireNonNull(options, "options");
    return this;
  }

  /** The column that says why a row has no result, and is otherwise null; by default "error". */
  public SparkModel errorColumn(String name) {
    this.errorColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /**
   * The rows with more columns. A model that is new is first loaded here, and it throws as that
   * does.
   *
   * @throws IllegalArgumentException if the inputs, the outputs and the columns do not match
   */
  @SuppressWarnings("try")
  public Dataset<Row> transform(Dataset<Row> rows) {
    Shipment<Model, Ports> shipment = ship(rows.sparkSession().sparkContext());
    Ports ports = shipment.description;
    HashMap<String, TensorColumn> feeds = new HashMap<>();
    ArrayList<String> fetches = new ArrayList<>();
    List<StructField> columns = new ArrayList<>();
    inputs.forEach(
        (name, source) ->
            feeds.put(
                name,
                new TensorColumn(
                    rows.schema(),
                    source.getKey(),
                    find(ports.inputs, name).dataType(),
                    source.getValue())));
    if (feeds.size() < ports.inputs.size()) {
      throw new IllegalArgumentException("each of these needs a column: " + ports.inputs);
    }
    outputsOf(ports)
        .forEach(
            (column, name) -> {
              fetches.add(name);
              columns.add(
                  Rows.field(column, TensorColumn.typeFor(find(ports.outputs, name).dataType())));
            });
    return Rows.extend(
        rows,
        columns,
        errorColumn,
        shipment.parcel,
        (model, row) -> {
          try (TensorScope scope = TensorScope.open()) {
            Map<String, Tensor> tensors =
                feeds.entrySet().stream()
                    .collect(
                        Collectors.toMap(Map.Entry::getKey, feed -> feed.getValue().read(row)));
            Outputs results = model.run(tensors);
            return fetches.stream().map(name -> TensorColumn.asRow(results.get(name))).toArray();
          }
        });
  }

  private static final class Ports {
    final List<TensorInfo> inputs;
    final List<TensorInfo> outputs;

    Ports(Model model) {
      inputs = model.inputs();
      outputs = model.outputs();
    }
  }

  private Shipment<Model, Ports> ship(SparkContext context) {
    OptionsFactory<LoadOptions> factory = options;
    Parcel.Contents contents = new Parcel.Contents();
    String inParcel = contents.addModel("model", path);
    return Shipment.of(
        context,
        contents,
        folder -> Model.load(folder.resolve(inParcel), factory.get().keepSource(false)),
        () -> {
          try (Model model = Model.load(path, factory.get())) {
            return new Ports(model);
          }
        });
  }

  /** By column. */
  private Map<String, String> outputsOf(Ports ports) {
    Map<String, String> all = new LinkedHashMap<>();
    ports.outputs.forEach(output -> all.put("output_" + all.size(), output.name()));
    return outputs.isEmpty() ? all : outputs;
  }

  private static TensorInfo find(List<TensorInfo> infos, String name) {
    return infos.stream()
        .filter(info -> info.name().equals(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is none of " + infos));
  }
}
