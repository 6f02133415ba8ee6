import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skiff.DataType;
import dev.skiff.Ops;
import dev.skiff.SkiffException;
import dev.skiff.Tensor;
import dev.skiff.Word;
import java.util.List;

/** Calls the echo ops and a Parrot, and prints what expected.txt holds. */
final class Echo {
  public static void main(String[] args) {
    try (Tensor one = Tensor.of(new int[] {1});
        Tensor two = Tensor.of(new int[] {2})) {
      print(Ops.switch_(one, List.of()));
      print(
          Ops.switch_(
              one,
              List.of(one, two),
              new Ops.SwitchOptions()
                  .native_(two)
                  .options_(List.of(two))
                  .bool(false)
                  .long_(Long.MAX_VALUE)
                  .double_(0.25)
                  .call(2.0)
                  .string("模型 🚤")
                  .enumValue(Word.NULL)
                  .typeof(DataType.UINT8)
                  .ints()
                  .floats(1.5)
                  .scalars(Long.MAX_VALUE, 0.5)
                  .strings("", "🚤")
                  .maybeBool(false)
                  .maybeInt(0)
                  .maybeFloat(0)
                  .maybeScalar(0)
                  .maybeString("")
                  .maybeEnum(Word.NEW)
                  .maybeDtype(DataType.FLOAT64)));
    }
    for (int code = 0; code < 13; code++) {
      try {
        Ops.throw_(code, new String[] {"模型", " 🚤"});
      } catch (SkiffException failure) {
        System.out.println(failure.getClass().getSimpleName() + ": " + failure.getMessage());
      }
    }
    Pipeline.run();
  }

  private static void print(Ops.SwitchResult result) {
    try (result) {
      System.out.print(new String(result.class_().toByteArray(), UTF_8));
      System.out.println("gives " + result.close_() + " and " + result.out());
    }
  }
}
