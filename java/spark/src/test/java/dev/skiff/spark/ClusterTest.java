package dev.skiff.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.LoadOptions;
import dev.skiff.Model;
import dev.skiff.Ocr;
import dev.skiff.OcrOptions;
import dev.skiff.SkiffException;
import dev.skiff.Tensor;
import dev.skiff.TextLine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On two executor processes, with two tasks at a time in each. */
class ClusterTest {
  private static final Path DEMO = Path.of(System.getProperty("skiff.demo", ""));
  private static final Path SAMPLE = Path.of(System.getProperty("skiff.sample", ""));
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local-cluster[2, 2, 1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.cores.max", "4")
            .config("spark.scheduler.minRegisteredResourcesRatio", "1")
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
            .config("spark.executor.extraClassPath", System.getProperty("skiff.classes"))
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static Dataset<Row> dataset(String schema, List<Row> rows) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark.createDataFrame(context.parallelize(rows, 8), StructType.fromDDL(schema));
  }

  /** Leaves a file that is named after this process. */
  private static <T> T counted(String folder, T options) {
    try {
      Files.createTempFile(Path.of(folder), ProcessHandle.current().pid() + "-", "");
      return options;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The process of each load that was counted. */
  private static List<String> loadsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString().split("-")[0])
          .collect(Collectors.toList());
    }
  }

  private static TextLine asLine(Row row) {
    List<TextLine.Point> corners = new ArrayList<>();
    row.<Row>getList(2).forEach(at -> corners.add(new TextLine.Point(at.getInt(0), at.getInt(1))));
    return new TextLine(row.getString(0), row.getDouble(1), corners);
  }

  @Test
  void ocrGivesWhatOneProcessDoesAndLoadsOncePerExecutor(@TempDir Path loads) throws IOException {
    List<Row> images =
        new ArrayList<>(List.of(RowFactory.create(0, null), RowFactory.create(1, new byte[9])));
    for (int id = 2; id < 24; id++) {
      images.add(
          RowFactory.create(
              id,
              Files.readAllBytes(
                  id % 3 == 0 ? DEMO.resolve("../../docs/ocr.png") : SAMPLE.resolve("page.png"))));
    }
    String folder = loads.toString();
    List<Row> rows =
        new SparkOcr(SAMPLE.resolve("det"), SAMPLE.resolve("rec/inference.pdmodel"))
            .options(() -> counted(folder, new OcrOptions().unclipRatio(1.7)))
            .transform(dataset("id int, content binary", images))
            .collectAsList();

    assertEquals(images.size(), rows.size());
    assertEquals("column 'content' is null", rows.get(0).getAs("error"));
    assertTrue(rows.get(1).<String>getAs("error").contains("no JPEG"));
    assertNull(rows.get(1).getAs("lines"));
    try (Ocr ocr =
        Ocr.load(SAMPLE.resolve("det"), SAMPLE.resolve("rec"), new OcrOptions().unclipRatio(1.7))) {
      for (Row row : rows.subList(2, rows.size())) {
        List<TextLine> wanted = ocr.read(row.<byte[]>getAs("content"));
        assertFalse(wanted.isEmpty());
        assertEquals(
            wanted,
            row.<Row>getList(2).stream().map(ClusterTest::asLine).collect(Collectors.toList()));
        assertNull(row.getAs("error"));
      }
    }
    List<String> processes = loadsIn(loads);
    assertEquals(3, processes.size(), "the driver and two executors: " + processes);
    assertEquals(3, Set.copyOf(processes).size());
  }

  @Test
  void aDocumentGivesARowForEachPage() throws IOException {
    Path toy = DEMO.resolve("../../build/toy_ocr");
    List<Row> files =
        List.of(
            RowFactory.create(0, Files.readAllBytes(toy.resolve("pages.tif"))),
            RowFactory.create(1, new byte[9]));
    List<Row> rows =
        new SparkOcr(toy.resolve("det"), toy.resolve("rec"))
            .markdownColumn("markdown")
            .transform(dataset("id int, content binary", files))
            .selectExpr("id", "page", "markdown", "error is not null")
            .collectAsList();
    assertEquals(
        List.of(
            RowFactory.create(0, 1, "红g b\n\ngb\n", false),
            RowFactory.create(0, 2, null, true),
            RowFactory.create(0, 3, "bg\n", false),
            RowFactory.create(1, null, null, true)),
        rows);
  }

  @Test
  void aDraftGoesWithItsRecogniser(@TempDir Path recognizer) throws IOException {
    Path toy = DEMO.resolve("../../build/toy_ocr");
    Path draft = Files.createDirectory(recognizer.resolve("draft"));
    for (String name : List.of("inference.json", "inference.pdiparams", "toy_dict.txt")) {
      Files.copy(toy.resolve("rec").resolve(name), recognizer.resolve(name));
      Files.copy(toy.resolve("rec").resolve(name), draft.resolve(name));
    }
    // With two letters swapped, the draft shows in the text.
    Files.writeString(draft.resolve("toy_dict.txt"), "红\nb\ng\n");
    Row file = RowFactory.create(0, Files.readAllBytes(toy.resolve("pages.tif")));
    Dataset<Row> pages =
        new SparkOcr(toy.resolve("det"), recognizer)
            .markdownColumn("markdown")
            .transform(dataset("id int, content binary", List.of(file)));
    assertEquals("gb\n", pages.where("page = 3").first().getAs("markdown"));
  }

  @Test
  void anInterruptFailsTheTaskAndIsNoFaultOfARow() {
    try (Ocr ocr = Ocr.load(SAMPLE.resolve("det"), SAMPLE.resolve("rec"))) {
      Thread.currentThread().interrupt();
      assertThrows(
          SkiffException.Cancelled.class,
          () -> Rows.attempt(() -> ocr.read(SAMPLE.resolve("page.png"))));
    } finally {
      Thread.interrupted();
    }
  }

  private static Dataset<Row> batch(Path model, String loads, int threads) {
    return new SparkModel(model)
        .input("image", "pixels", 1, 1, 8, 8)
        .options(() -> counted(loads, new LoadOptions().threads(threads)))
        .transform(
            dataset(
                "pixels array<float>",
                Collections.nCopies(16, RowFactory.create((Object) new float[64]))));
  }

  @Test
  void laterBatchesLoadNothingUntilAFileChangesOrOthersCrowdItOut(
      @TempDir Path model, @TempDir Path loads) throws IOException {
    Tensor blank = Tensor.of(new float[64], 1, 1, 8, 8);
    Model.load(DEMO.resolve("pir")).save(model.resolve("digits"));
    String folder = loads.toString();
    for (int i = 0; i < 4; i++) {
      batch(model, folder, 1).collectAsList();
    }
    assertEquals(Set.copyOf(loadsIn(loads)).size(), loadsIn(loads).size(), "one for each process");

    int before = loadsIn(loads).size();
    Files.setLastModifiedTime(model.resolve("digits.pdiparams"), FileTime.fromMillis(0));
    Dataset<Row> early = batch(model, folder, 1);
    assertEquals(before + 1, loadsIn(loads).size());

    for (int other = 0; other < Shipment.MOST_KEPT; other++) {
      batch(model, folder, 2 + other);
    }
    before = loadsIn(loads).size();
    batch(model, folder, 1);
    assertEquals(before + 1, loadsIn(loads).size());
    assertEquals(
        Model.load(model).run(blank).get(0).toFloatArray()[0],
        early.selectExpr("output_0.values[0]").first().getFloat(0));
  }

  @Test
  void aModelGivesWhatOneProcessDoes() {
    Tensor digits = Tensor.load(DEMO.resolve("images.npy"));
    List<Row> images = new ArrayList<>();
    for (int id = 0; id < 10; id++) {
      images.add(
          RowFactory.create(id, Arrays.copyOfRange(digits.toFloatArray(), 64 * id, 64 * id + 64)));
    }
    images.add(RowFactory.create(10, new float[63]));
    List<Row> rows =
        new SparkModel(DEMO.resolve("pir"))
            .input("image", "pixels", -1, 1, 8, 8)
            .options(() -> new LoadOptions().threads(1))
            .transform(dataset("id int, pixels array<float>", images))
            .selectExpr("output_0.shape", "output_0.values", "error")
            .collectAsList();

    float[] wanted = Model.load(DEMO.resolve("pir")).run(digits).get(0).toFloatArray();
    for (int i = 0; i < wanted.length; i++) {
      assertEquals(List.of(1L, 10L), rows.get(i / 10).getList(0));
      assertEquals(wanted[i], rows.get(i / 10).<Float>getList(1).get(i % 10));
    }
    assertTrue(rows.get(10).getString(2).contains("63"), rows.get(10).toString());
  }

  @Test
  void mistakesInTheJobFailBeforeItStarts() {
    Dataset<Row> rows = dataset("content binary, error string", List.of());
    SparkModel model = new SparkModel(DEMO.resolve("pir")).errorColumn("fault");
    assertThrows(IllegalArgumentException.class, () -> model.transform(rows));
    assertThrows(
        IllegalArgumentException.class, () -> model.input("image", "error", 64).transform(rows));
    assertThrows(
        IllegalArgumentException.class,
        () -> new SparkOcr(SAMPLE.resolve("det"), SAMPLE.resolve("rec")).transform(rows));
    SparkOcr missing = new SparkOcr(SAMPLE.resolve("none"), SAMPLE.resolve("rec"));
    assertThrows(SkiffException.NotFound.class, () -> missing.errorColumn("fault").transform(rows));
  }
}
