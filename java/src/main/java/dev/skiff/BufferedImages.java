package dev.skiff;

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
    if ((long) width * height > Images.MAX_PIXELS) {
      // Native code refuses the size before it looks for the bytes.
      return new Pixels(new byte[0], width, height, PixelFormat.BGRA);
    }
    if (image.getType() == BufferedImage.TYPE_BYTE_GRAY) {
      // getRGB would take these for linear light, and brighten them.
      byte[] levels = (byte[]) image.getRaster().getDataElements(0, 0, width, height, null);
      return new Pixels(levels, width, height, PixelFormat.GRAY);
    }
    byte[] bytes = new byte[Integer.BYTES * width * height];
    IntBuffer colors = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int[] row = new int[width];
    for (int y = 0; y < height; y++) {
      colors.put(image.getRGB(0, y, width, 1, row, 0, width));
    }
    return new Pixels(bytes, width, height, PixelFormat.BGRA);
  }

  private BufferedImages() {}
}
