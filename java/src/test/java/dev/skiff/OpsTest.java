package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.skiff.Ops.Conv2dOptions;
import dev.skiff.Ops.LayerNormOptions;
import dev.skiff.Ops.Pool2dOptions;
import dev.skiff.Ops.RnnOptions;
import dev.skiff.Ops.RnnResult;
import dev.skiff.Ops.SoftmaxOptions;
import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The tensors here are small, and left to the collector. */
final class OpsTest {
  private final Tensor image = Tensor.of(new float[] {1, 2, 3, 4}, 1, 1, 2, 2);

  @Test
  void takesTensorsShapesAndDataTypes() {
    Tensor doubled = Ops.cast(Ops.reshape(Ops.add(image, image), 2, -1), DataType.INT32);
    assertEquals("int32[2, 2] [[2, 4], [6, 8]]", doubled.toString());
  }

  @Test
  void optionsOverrideDefaults() {
    Tensor filter = Tensor.of(new float[] {10}, 1, 1, 1, 1);
    assertElements(Ops.conv2d(image, filter), 10, 20, 30, 40);
    assertElements(Ops.conv2d(image, filter, new Conv2dOptions().strides(2, 1)), 10, 20);

    long[] window = {2, 2};
    assertElements(Ops.pool2d(image, window), 4);
    assertElements(
        Ops.pool2d(image, window, new Pool2dOptions().poolingType(PoolingType.AVG)), 2.5f);
  }

  @Test
  void scalarsKeepTheirKind() {
    long odd = (1L << 53) + 1;
    Tensor full = Ops.full(new long[] {1}, odd, new Ops.FullOptions().dtype(DataType.INT64));
    assertArrayEquals(new long[] {odd}, full.toLongArray());
    assertElements(Ops.clip(image, 2, 3.5), 2, 2, 3, 3.5f);
  }

  @Test
  void takesOptionalInputs() {
    Tensor x = Tensor.of(new float[] {1, 3}, 1, 2);
    Tensor bias = Tensor.of(new float[] {10, 20}, 2);
    assertElements(Ops.layerNorm(x), -1, 1);
    assertElements(Ops.layerNorm(x, new LayerNormOptions().bias(bias)), 9, 21);
  }

  @Test
  void takesAndGivesLists() {
    try (TensorList parts = Ops.split(Ops.flatten(image), new long[] {1, -1})) {
      assertElements(Ops.concat(List.of(parts.get(1), parts.get(0))), 2, 3, 4, 1);
    }
  }

  @Test
  void namesSeveralResults() {
    Tensor x = Tensor.of(new float[] {1, 2}, 2, 1, 1);
    List<Tensor> state = List.of(Tensor.of(new float[] {4}, 1, 1, 1));
    List<Tensor> weights =
        List.of(Tensor.of(new float[] {1}, 1, 1), Tensor.of(new float[] {0.5f}, 1, 1));
    RnnResult result = Ops.rnn(x, state, weights, 1, new RnnOptions().mode(RnnMode.RNN_RELU));
    assertElements(result.out(), 3, 3.5f);
    assertElements(result.state().get(0), 3.5f);
    result.close();
    assertFails(IllegalStateException.class, result.state().get(0)::size, "closed");
  }

  @Test
  void namesTheOpThatFails() {
    assertFails(
        InvalidArgument.class,
        () -> Ops.softmax(image, new SoftmaxOptions().axis(7)),
        "softmax",
        "7");
    assertFails(NullPointerException.class, () -> Ops.relu(null));
  }

  @Test
  void callsByName() {
    assertElements(
        Ops.call("clip", Map.of("x", image, "min", 2, "max", 3.5f)).get(0), 2, 2, 3, 3.5f);
    assertElements(
        Ops.call(
                "pool2d",
                Map.of(
                    "x",
                    image,
                    "kernel_size",
                    new int[] {2, 2},
                    "pooling_type",
                    PoolingType.AVG,
                    "data_format",
                    "NCHW",
                    "ceil_mode",
                    true))
            .get(0),
        2.5f);
    assertEquals(
        "int64[1, 1, 2, 2] [[[[1, 2], [3, 4]]]]",
        Ops.call("cast", Map.of("x", image, "dtype", DataType.INT64)).get(0).toString());
    assertEquals(8, Ops.call("concat", Map.of("x", List.of(image, image))).get(0).size());
    assertEquals(
        2, Ops.call("split", Map.of("x", image, "sections", List.of(1, 1), "axis", 3)).size());
    assertEquals(
        8,
        Ops.call(
                "nearest_interp",
                Map.of("x", image, "size_tensor", List.of(), "scale", new double[] {1, 2}))
            .get(0)
            .size());
  }

  @Test
  void aCallByNameNamesWhatIsWrong() {
    assertFails(NotFound.class, () -> Ops.call("卷积", Map.of()), "卷积");
    assertFails(InvalidArgument.class, () -> Ops.call("relu", Map.of("y", image)), "'y'");
    assertFails(
        InvalidArgument.class,
        () -> Ops.call("relu", Collections.singletonMap("x", null)),
        "relu",
        "'x'");
    assertFails(InvalidArgument.class, () -> Ops.call("relu", Map.of("x", 'c')), "Character");
    assertFails(
        InvalidArgument.class, () -> Ops.call("concat", Map.of("x", List.of(image, 1))), "mixes");
  }

  private static void assertElements(Tensor actual, float... expected) {
    assertArrayEquals(expected, actual.toFloatArray(), 1e-5f);
  }
}
