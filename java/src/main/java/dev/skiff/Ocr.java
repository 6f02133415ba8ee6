package dev.skiff;

import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads the text in images, with PP-OCR models of any version from 2 to 5.
 *
 * <pre>{@code
 * try (Ocr ocr = Ocr.load(Path.of("PP-OCRv5_mobile_det"), Path.of("PP-OCRv5_mobile_rec"))) {
 *   ocr.read(Path.of("receipt.jpg")).forEach(line -> System.out.println(line.text()));
 * }
 * }</pre>
 *
 * <p>Any number of threads may use it at once. Lines come in reading order: prose column by column,
 * and tables row by row. Of a {@link RunOptions}, reading heeds the timeout and the cancellation.
 */
public final class Ocr implements AutoCloseable {
  final Handle handle;

  private Ocr(long address) {
    handle = new Handle(this, address, Native::freeOcr);
  }

  /** As {@link #load(Path, Path, OcrOptions)}, with the default options. */
  public static Ocr load(Path detector, Path recognizer) {
    return load(detector, recognizer, new OcrOptions());
  }

  /**
   * Loads the models, whose paths are as for {@link Model#load(Path, LoadOptions)}. It throws as
   * that does.
   *
   * @throws SkiffException.InvalidArgument for a model of the wrong kind, or a dictionary that does
   *     not fit
   * @throws SkiffException.NotFound if the recogniser has no dictionary
   */
  public static Ocr load(Path detector, Path recognizer, OcrOptions options) {
    return Monitor.logged(
        options.loadOptions,
        monitor -> new Ocr(Native.loadOcr(detector, recognizer, options, monitor)),
        Ocr::close);
  }

  /** The lines of an image file. It throws as {@link Images#read} does. */
  public List<TextLine> read(Path image) {
    return read(image, new RunOptions());
  }

  /** As {@link #read(Path)}, until it ends or is stopped. */
  public List<TextLine> read(Path image, RunOptions options) {
    return new Run(options)
        .execute((nanos, monitor) -> Native.readTextInFile(this, image, nanos, monitor));
  }

  /** The lines of an image file's contents. It throws as {@link Images#decode} does. */
  public List<TextLine> read(byte[] encoded) {
    return read(encoded, new RunOptions());
  }

  /** As {@link #read(byte[])}, until it ends or is stopped. */
  public List<TextLine> read(byte[] encoded, RunOptions options) {
    return new Run(options)
        .execute((nanos, monitor) -> Native.readTextInBytes(this, encoded, nanos, monitor));
  }

  /** The lines of an image that is already decoded. */
  public List<TextLine> read(Pixels pixels) {
    return read(pixels, new RunOptions());
  }

  /** As {@link #read(Pixels)}, until it ends or is stopped. */
  public List<TextLine> read(Pixels pixels, RunOptions options) {
    return new Run(options)
        .execute(
            (nanos, monitor) ->
                Native.readTextInPixels(
                    this,
                    pixels.bytes,
                    pixels.width,
                    pixels.height,
                    pixels.format,
                    pixels.stride,
                    nanos,
                    monitor));
  }

  /** The lines of an image of any type. */
  public List<TextLine> read(BufferedImage image) {
    return read(image, new RunOptions());
  }

  /** As {@link #read(BufferedImage)}, until it ends or is stopped. */
  public List<TextLine> read(BufferedImage image, RunOptions options) {
    return read(BufferedImages.pixelsOf(image), options);
  }

  /** As {@link Model#releaseIdleMemory}. */
  public void releaseIdleMemory() {
    Native.releaseIdleOcrMemory(this);
  }

  /** Frees the models, as soon as the reads that are under way have finished. */
  @Override
  public void close() {
    handle.close();
  }
}
