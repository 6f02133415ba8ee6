import dev.skiff.LoadOptions;
import dev.skiff.OcrOptions;
import dev.skiff.spark.SparkOcr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Usage: Scaling DETECTOR RECOGNIZER IMAGE. Times batches of pages as one task, and as two. */
final class Scaling {
  private static final int PAGES = 24;
  private static final int ROUNDS = 5;

  private static double seconds(SparkOcr ocr, Dataset<Row> pages) {
    long start = System.nanoTime();
    ocr.transform(pages).select("lines").collectAsList();
    return (System.nanoTime() - start) / 1e9;
  }

  public static void main(String[] args) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.log.level", "ERROR")
            .getOrCreate()) {
      SparkOcr ocr =
          new SparkOcr(Path.of(args[0]), Path.of(args[1]))
              .inputColumn("value")
              .options(() -> new OcrOptions().loadOptions(new LoadOptions().threads(1)));
      byte[] image = Files.readAllBytes(Path.of(args[2]));
      Dataset<Row> pages =
          spark.createDataset(Collections.nCopies(PAGES, image), Encoders.BINARY()).toDF();
      seconds(ocr, pages);
      double[] ratios = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        double one = seconds(ocr, pages.coalesce(1));
        double two = seconds(ocr, pages.coalesce(2));
        System.out.printf(
            "Pages a second: %.1f on one core, %.1f on two%n", PAGES / one, PAGES / two);
        ratios[round] = one / two;
      }
      Arrays.sort(ratios);
      System.out.printf("The median ratio is %.2f%n", ratios[ROUNDS / 2]);
    }
  }

  private Scaling() {}
}
