import dev.skiff.Cancellation;
import dev.skiff.DataType;
import dev.skiff.Feather;
import dev.skiff.LoadOptions;
import dev.skiff.LogLevel;
import dev.skiff.Mood;
import dev.skiff.Parrot;
import dev.skiff.PixelFormat;
import dev.skiff.Pixels;
import dev.skiff.Report;
import dev.skiff.RunOptions;
import dev.skiff.SkiffException;
import dev.skiff.SpeechOptions;
import dev.skiff.Tensor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Calls each method of the class in schema/api/parrot.pbtxt. */
final class Pipeline {
  static void run() {
    LoadOptions logged =
        new LoadOptions().threads(3).log((level, text) -> print(text, level == LogLevel.WARNING));
    SpeechOptions speech =
        new SpeechOptions()
            .isClear(false)
            .seeds(Long.MAX_VALUE)
            .pitch(0.25)
            .greeting("模型")
            .mood(Mood.CALM)
            .limit(0)
            .words("", "🚤")
            .beats(4, -5)
            .answers(true, false);
    RunOptions limited = new RunOptions().timeout(Duration.ofDays(1)).outputDevice("cuda:2");
    Cancellation cancelled = new Cancellation();
    cancelled.cancel();
    try (Parrot nameless = Parrot.nameless();
        Parrot parrot = Parrot.hatch("Polly", logged);
        Tensor seven = Tensor.of(new int[] {7});
        Tensor copy = parrot.copy(seven)) {
      print(nameless.say(false, 1, 0.5, PixelFormat.GRAY));
      print(parrot.say(true, Long.MIN_VALUE, -1.5, PixelFormat.BGRA, speech, limited));
      print(
          parrot.measure(Path.of("a")),
          parrot.measure(new byte[2]),
          parrot.measure(new Pixels(new byte[3], 3, 1, PixelFormat.GRAY)),
          copy);
      Report report = parrot.describe();
      print(report.isFed(), report.seeds(), report.mood() == Mood.VERY_LOUD, report.words());
      print(report.nap().toMillis(), report.device(), report.dtype() == DataType.INT16);
      print(Arrays.toString(report.shape()), report.perch().height());
      print(report.feathers().equals(List.of(feather(0.5, 1.5), feather())));
      print(report.toString().contains("[0.5, 1.5]"));
      parrot.sleep();
      parrot.sleep(new RunOptions().cancellation(cancelled));
    } catch (SkiffException.Cancelled woken) {
      print(woken.getMessage());
    }
  }

  private static Feather feather(Double... lengths) {
    return new Feather(List.of(lengths));
  }

  private static void print(Object... values) {
    System.out.println(Arrays.toString(values));
  }

  private Pipeline() {}
}
