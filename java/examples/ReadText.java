import dev.skiff.Ocr;
import java.nio.file.Paths;

class ReadText {
  public static void main(String[] args) { // DETECTOR RECOGNIZER IMAGE
    try (Ocr ocr = Ocr.load(Paths.get(args[0]), Paths.get(args[1]))) {
      ocr.read(Paths.get(args[2])).forEach(line -> System.out.println(line.text()));
    }
  }
}
