package dev.skiff;

import java.nio.file.Path;

/** Decodes JPEG, PNG, WebP, GIF and BMP images, and TIFFs of one page. */
public final class Images {
  /** A larger image is refused by its header, before anything is decoded. */
  public static long maxPixels() {
    return Native.maxImagePixels();
  }

  /**
   * An image as uint8[height, width, 3] in RGB, turned as its EXIF says. What is transparent
   * becomes white, or black or grey if white would hide what is drawn.
   *
   * @throws SkiffException.DataLoss if it is damaged, or no image
   * @throws SkiffException.Unimplemented for another kind of image
   * @throws SkiffException.ResourceExhausted past {@link #maxPixels}
   */
  public static Tensor decode(byte[] encoded) {
    return Native.imageFromBytes(encoded);
  }

  /** As {@link #decode}, from a file. */
  public static Tensor read(Path path) {
    return Native.imageFromFile(path);
  }

  private Images() {}
}
