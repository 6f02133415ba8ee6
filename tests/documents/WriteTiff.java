import java.io.File;
import java.io.IOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;

/** The JDK's own TIFF encoder, which owes nothing to libtiff. */
class WriteTiff {
  public static void main(String[] args) throws IOException { // COMPRESSION OUTPUT IMAGE...
    ImageWriter writer = ImageIO.getImageWritersByFormatName("tiff").next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionType(args[0]);
    try (ImageOutputStream output = ImageIO.createImageOutputStream(new File(args[1]))) {
      writer.setOutput(output);
      writer.prepareWriteSequence(null);
      for (int i = 2; i < args.length; i++) {
        writer.writeToSequence(new IIOImage(ImageIO.read(new File(args[i])), null, null), settings);
      }
      writer.endWriteSequence();
    }
  }
}
