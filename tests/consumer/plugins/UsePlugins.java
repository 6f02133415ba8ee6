import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skiff.DataType;
import dev.skiff.OpRegistry;
import dev.skiff.Ops;
import dev.skiff.SkiffException;
import dev.skiff.Tensor;
import dev.skiff.plugins.MyOps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.example.TestOps;

/** Usage: UsePlugins FOLDER. It prints what expected.txt holds. */
final class UsePlugins {
  public static void main(String[] args) {
    for (String name : List.of("libmy_ops.so", "libplain_c.so", "libtest_ops.so")) {
      OpRegistry.loadOpLibrary(Path.of(args[0], name));
    }
    Tensor x = Tensor.of(new float[] {4, 0, 1}, 3);
    Tensor sums = MyOps.decayedSum(x, new MyOps.DecayedSumOptions().decay(0.5));
    for (float value : Ops.call("repeat_rows", Map.of("x", sums)).get(0).toFloatArray()) {
      System.out.print((int) value);
    }
    System.out.println();

    var options =
        new TestOps.SwitchOptions()
            .native_(x)
            .call(2.5)
            .string("s")
            .enumValue(TestOps.Word.NULL)
            .ints()
            .maybeInt(0)
            .maybeEnum(TestOps.Word.NEW)
            .maybeDtype(DataType.FLOAT64);
    TestOps.SwitchResult result = TestOps.switch_(x, List.of(x, x), options);
    System.out.println(new String(result.class_().toByteArray(), UTF_8) + result.out().size());
    try {
      TestOps.misbehave(x, TestOps.Misdeed.IN_TASK);
    } catch (SkiffException.Internal failure) {
      System.out.println(failure.getMessage());
    }
  }
}
