package dev.skiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the models that tests/ocr/toy.h describes. */
class OcrTest {
  private static final Path TOY = Path.of(System.getProperty("skiff.toy"));
  private static final Path PAGE = TOY.resolve("page.bmp");

  private static Ocr load(OcrOptions options) {
    return Ocr.load(TOY.resolve("det"), TOY.resolve("rec"), options);
  }

  @Test
  void readsEveryKindOfSourceAlike() throws IOException {
    try (Ocr ocr = load(new OcrOptions().classifier(TOY.resolve("cls")));
        Tensor image = Images.read(PAGE)) {
      List<TextLine> lines = ocr.read(PAGE);
      assertEquals("[红g b, gb]", lines.toString());
      assertEquals("[(26, 16), (149, 16), (149, 67), (26, 67)]", lines.get(0).corners().toString());
      assertTrue(lines.get(0).confidence() > 0.9);
      assertEquals(lines, ocr.read(Files.readAllBytes(PAGE)));
      assertArrayEquals(new long[] {192, 320, 3}, image.shape());
      assertEquals(lines, ocr.read(new Pixels(image.toByteArray(), 320, 192, PixelFormat.RGB)));
      BufferedImage decoded = ImageIO.read(PAGE.toFile());
      assertEquals(lines, ocr.read(decoded));
      assertEquals("[gb]", ocr.read(decoded.getSubimage(64, 96, 128, 96)).toString());
      assertTrue(IntStream.range(0, 16).parallel().allMatch(i -> lines.equals(ocr.read(PAGE))));
    }
  }

  @Test
  void greyLevelsAreTakenAsTheyAre() {
    BufferedImage grey = new BufferedImage(4, 2, BufferedImage.TYPE_USHORT_GRAY);
    grey.getRaster().setSample(2, 1, 0, 100 * 257);
    assertArrayEquals(
        new byte[] {0, 0, 0, -1, 100, 100, 100, -1},
        BufferedImages.pixelsOf(grey.getSubimage(1, 1, 2, 1)).bytes);
  }

  @Test
  void everyOptionArrives(@TempDir Path folder) throws IOException {
    List<String> log = new ArrayList<>();
    OcrOptions options =
        new OcrOptions()
            .dictionary(Files.writeString(folder.resolve("字.txt"), "🚤\ny\nz"))
            .minSide(32)
            .maxSide(640)
            .pixelThreshold(0.5)
            .boxThreshold(0.4)
            .unclipRatio(0)
            .dilate(true)
            .addMargin(false)
            .minConfidence(0.1)
            .loadOptions(new LoadOptions().threads(1).log((level, message) -> log.add(message)));
    try (Ocr ocr = load(options)) {
      TextLine line = ocr.read(PAGE).get(0);
      assertEquals("🚤y z", line.text());
      assertEquals(new TextLine.Point(136, 54), line.corners().get(2));
      assertTrue(log.get(0).contains("1 thread"), log.toString());
    }
    assertTrue(
        assertThrows(SkiffException.InvalidArgument.class, () -> load(options.boxThreshold(2)))
            .getMessage()
            .contains("box_threshold"));
  }

  @Test
  void keepsToAllowedCharacters() {
    try (Ocr ocr = load(new OcrOptions().allowedCharacters("红g"))) {
      assertEquals("[红g, g]", ocr.read(PAGE).toString());
    }
  }

  @Test
  void failuresAreTyped() {
    Ocr ocr = load(new OcrOptions());
    Cancellation cancelled = new Cancellation();
    cancelled.cancel();
    assertThrows(SkiffException.DataLoss.class, () -> ocr.read(new byte[9]));
    assertThrows(
        SkiffException.Cancelled.class,
        () -> ocr.read(PAGE, new RunOptions().cancellation(cancelled)));
    assertThrows(
        SkiffException.DeadlineExceeded.class,
        () -> ocr.read(PAGE, new RunOptions().timeout(Duration.ZERO)));
    assertThrows(
        SkiffException.ResourceExhausted.class,
        () ->
            ocr.read(
                new BufferedImage(
                    (int) (Images.maxPixels() / 1000), 1001, BufferedImage.TYPE_BYTE_BINARY)));
    ocr.releaseIdleMemory();
    ocr.close();
    assertThrows(IllegalStateException.class, () -> ocr.read(PAGE));
  }
}
