package dev.skiff.spark;

import static dev.skiff.spark.Rows.field;
import static dev.skiff.spark.Rows.struct;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.skiff.DocumentOptions;
import dev.skiff.DocumentReader;
import dev.skiff.Ocr;
import dev.skiff.OcrOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Reads the text in a column of encoded images, TIFFs and PDFs, and gives a row for each page.
 *
 * <pre>{@code
 * Dataset<Row> images = spark.read().format("binaryFile").load("scans/");
 * Dataset<Row> texts = new SparkOcr(detector, recognizer).transform(images);
 * }</pre>
 *
 * <p>Paths are the driver's. Their bytes are broadcast, and loaded once in each executor.
 */
public final class SparkOcr {
  private static final StructType LINE =
      struct(
          field("text", StringType),
          field("confidence", DoubleType),
          field(
              "corners",
              createArrayType(struct(field("x", IntegerType), field("y", IntegerType)))));

  private final Path detector;
  private final Path recognizer;
  private Path classifier;
  private Path dictionary;
  private OptionsFactory<OcrOptions> options = OcrOptions::new;
  private String inputColumn = "content";
  private String outputColumn = "lines";
  private String errorColumn = "error";
  private String pageColumn = "page";
  private String markdownColumn;

  /** The paths are as for {@link Ocr#load(Path, Path)}. */
  public SparkOcr(Path detector, Path recognizer) {
    this.detector = Objects.requireNonNull(detector, "detector");
    this.recognizer = Objects.requireNonNull(recognizer, "recognizer");
  }

  /** As {@link OcrOptions#classifier}, but broadcast. */
  public SparkOcr classifier(Path model) {
    this.classifier = Objects.requireNonNull(model, "model");
    return this;
  }

  /** As {@link OcrOptions#dictionary}, but broadcast. */
  public SparkOcr dictionary(Path file) {
    this.dictionary = Objects.requireNonNull(file, "file");
    return this;
  }

  /** The other options. Any path in them must exist on every machine. */
  public SparkOcr options(OptionsFactory<OcrOptions> options) {
    this.options = Objects.requireNonNull(options, "options");
    return this;
  }

  /** The binary column that has the images; by default "content". */
  public SparkOcr inputColumn(String name) {
    this.inputColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /** The column to add, an array of {text, confidence, corners: [{x, y}]}; by default "lines". */
  public SparkOcr outputColumn(String name) {
    this.outputColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /** The column that says why a row has no result, and is otherwise null; by default "error". */
  public SparkOcr errorColumn(String name) {
    this.errorColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /**
   * The column of the page's number, from 1, which is null for a file that does not open; by
   * default "page".
   */
  public SparkOcr pageColumn(String name) {
    this.pageColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /** A column for the page as Markdown; by default there is none. */
  public SparkOcr markdownColumn(String name) {
    this.markdownColumn = Objects.requireNonNull(name, "name");
    return this;
  }

  /**
   * The rows, one for each page, with the new columns. Models that are new are first loaded here,
   * and it throws as that does.
   *
   * @throws IllegalArgumentException if the input column is missing or not binary, or if a new
   *     column's name is taken
   */
  public Dataset<Row> transform(Dataset<Row> rows) {
    String column = inputColumn;
    int position = rows.schema().fieldIndex(column);
    if (!rows.schema().apply(position).dataType().equals(BinaryType)) {
      throw new IllegalArgumentException("column '" + column + "' is not binary");
    }
    StructType schema = Rows.with(rows.schema(), field(outputColumn, createArrayType(LINE)));
    schema = Rows.with(schema, field(errorColumn, StringType));
    schema = Rows.with(schema, field(pageColumn, IntegerType));
    if (markdownColumn != null) {
      schema = Rows.with(schema, field(markdownColumn, StringType));
    }
    int width = schema.length();
    Broadcast<Parcel<DocumentReader>> parcel = ship(rows.sparkSession().sparkContext()).parcel;
    FlatMapFunction<Row, Row> pages = row -> new PageRows(parcel.value().get(), row, column, width);
    return rows.flatMap(pages, Encoders.row(schema));
  }

  private Shipment<DocumentReader, Void> ship(SparkContext context) {
    OptionsFactory<OcrOptions> factory = options;
    Parcel.Contents contents = new Parcel.Contents();
    String det = contents.addModel("det", detector);
    String rec = contents.addModel("rec", recognizer);
    if (Files.isDirectory(recognizer.resolve("draft"))) {
      contents.addModel("rec/draft", recognizer.resolve("draft"));
    }
    String cls = classifier == null ? null : contents.addModel("cls", classifier);
    String dict = dictionary == null ? null : contents.addFile("dict", dictionary);
    return Shipment.of(
        context,
        contents,
        folder ->
            DocumentReader.load(
                folder.resolve(det),
                folder.resolve(rec),
                with(
                    factory.get(),
                    cls == null ? null : folder.resolve(cls),
                    dict == null ? null : folder.resolve(dict))),
        () -> {
          DocumentReader.load(detector, recognizer, with(factory.get(), classifier, dictionary))
              .close();
          return null;
        });
  }

  private static DocumentOptions with(OcrOptions options, Path classifier, Path dictionary) {
    if (classifier != null) {
      options.classifier(classifier);
    }
    return new DocumentOptions()
        .ocrOptions(dictionary == null ? options : options.dictionary(dictionary));
  }
}
