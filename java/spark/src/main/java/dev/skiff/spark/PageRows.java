package dev.skiff.spark;

import dev.skiff.Document;
import dev.skiff.DocumentPage;
import dev.skiff.DocumentReader;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/**
 * A copy of a row for each page of its document, or one if that cannot be opened. Each has these
 * columns more: the lines, an error, the page's number, and if there is room its Markdown.
 */
final class PageRows implements Iterator<Row> {
  private final Row row;
  private final int width;
  private final String failure;
  private Document document;
  private int count = 1;
  private int given;

  PageRows(DocumentReader reader, Row row, String column, int width) {
    this.row = row;
    this.width = width;
    failure =
        Rows.attempt(
            () -> {
              document = reader.open((byte[]) Rows.required(row, row.fieldIndex(column), column));
              count = document.pageCount();
            });
  }

  @Override
  public boolean hasNext() {
    return given < count;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    given++;
    Object[] values = Rows.valuesOf(row, width);
    values[row.size() + 1] = failure != null ? failure : Rows.attempt(() -> read(values));
    if (document != null && !hasNext()) {
      document.close();
    }
    return RowFactory.create(values);
  }

  private void read(Object[] values) {
    values[row.size() + 2] = given;
    DocumentPage page = document.read(given);
    values[row.size()] =
        page.blocks().stream()
            .flatMap(block -> block.lines().stream())
            .map(PageRows::asRow)
            .toArray();
    if (width > row.size() + 3) {
      values[row.size() + 3] = page.markdown();
    }
  }

  private static Row asRow(DocumentPage.Line line) {
    Object[] corners =
        line.corners().stream().map(corner -> RowFactory.create(corner.x(), corner.y())).toArray();
    return RowFactory.create(line.text(), line.confidence(), corners);
  }
}
