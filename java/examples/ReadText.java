import dev.skiff.Ocr;
import java.nio.file.Path;

class ReadText {
  public static void main(String[] args) { // DETECTOR RECOGNIZER IMAGE
    try (Ocr ocr = Ocr.load(Path.of(args[0]), Path.of(args[1]))) {
      ocr.read(Path.of(args[2])).forEach(line -> System.out.println(line.text()));
    }
  }
}
