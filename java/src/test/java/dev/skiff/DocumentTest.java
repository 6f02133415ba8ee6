package dev.skiff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the models that tests/ocr/toy.h describes. The TIFF's second page lacks its pixels. */
class DocumentTest {
  private static final Path TOY = Path.of(System.getProperty("skiff.toy"));

  private static Document open(String name) throws IOException {
    try (DocumentReader reader = DocumentReader.load(TOY.resolve("det"), TOY.resolve("rec"));
        InputStream stream = Files.newInputStream(TOY.resolve(name))) {
      return reader.open(stream);
    }
  }

  @Test
  void pagesComeOneAtATimeAndPastABadOne() throws IOException {
    try (Document document = open("pages.tif")) {
      Iterator<DocumentPage> pages = document.iterator();
      DocumentPage.Block block = pages.next().blocks().get(0);
      assertEquals(BlockKind.PARAGRAPH, block.kind());
      assertEquals("b", block.lines().get(0).words().get(1).text());
      assertTrue(
          assertThrows(SkiffException.DataLoss.class, pages::next).getMessage().contains("page 2"));
      assertEquals(document.readAsync(3).join(), pages.next());
      assertFalse(pages.hasNext());
    }
  }

  @Test
  void aPageCrossesBackWhole(@TempDir Path folder) throws IOException {
    try (Document document = open("page.bmp");
        DocumentWriter writer = DocumentWriter.create(DocumentFormat.JSON)) {
      document.save(folder.resolve("page.json"));
      String json = new String(writer.add(document, document.read(1)), UTF_8);
      assertTrue(json.contains("\"红g b\""));
      assertEquals(Files.readString(folder.resolve("page.json")), json);
      assertEquals(0, writer.finish().length);
      assertThrows(NullPointerException.class, () -> writer.add(document, null));
    }
  }

  @Test
  void withoutTheirPackageTheDefaultModelsSayWhatToAdd() {
    assertTrue(
        assertThrows(SkiffException.NotFound.class, Ocr::load)
            .getMessage()
            .contains("dev.skiff:skiff-models-ocr"));
  }
}
