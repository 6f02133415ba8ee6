package dev.skiff;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Objects;

/** The one class that runs code of java.desktop, which other programs can therefore do without. */
final class BufferedImages {
  static Pixels pixelsOf(BufferedImage image) {
    // ImageIO.read gives null for a file that it cannot decode.
    int width = Objects.requireNonNull(image, "the image is null").getWidth();
    int height = image.getHeight();
    if ((long) width * height > Images.maxPixels()) {
      // Native code refuses the size before it looks for the bytes.
      return new Pixels(new byte[0], width, height, PixelFormat.BGRA);
    }
    if (image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_GRAY) {
      return greyPixelsOf(image);
    }
    byte[] bytes = new byte[Integer.BYTES * width * height];
    IntBuffer colors = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int[] row = new int[width];
    for (int y = 0; y < height; y++) {
      colors.put(image.getRGB(0, y, width, 1, row, 0, width));
    }
    return new Pixels(bytes, width, height, PixelFormat.BGRA);
  }

  /** getRGB would take the levels for linear light, and brighten them. */
  private static Pixels greyPixelsOf(BufferedImage image) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * image.getWidth() * image.getHeight());
    float[] parts = {0, 1}; // The level, and any alpha.
    Object pixel = null;
    for (int y = 0; y < image.getHeight(); y++) {
      for (int x = 0; x < image.getWidth(); x++) {
        pixel = image.getRaster().getDataElements(x, y, pixel);
        image.getColorModel().getNormalizedComponents(pixel, parts, 0);
        byte level = (byte) Math.round(255 * parts[0]);
        bytes.put(level).put(level).put(level).put((byte) Math.round(255 * parts[1]));
      }
    }
    return new Pixels(bytes.array(), image.getWidth(), image.getHeight(), PixelFormat.RGBA);
  }

  private BufferedImages() {}
}
