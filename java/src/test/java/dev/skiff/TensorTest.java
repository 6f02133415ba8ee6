package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class TensorTest {
  @ParameterizedTest
  @EnumSource
  void dataTypesAreThoseOfTheCore(DataType type) {
    try (Tensor zeros = Tensor.allocate(type, 2, 3)) {
      assertEquals(type, zeros.dataType());
      assertEquals(type + "[2, 3]", zeros.toString().substring(0, (type + "[2, 3]").length()));
      assertArrayEquals(new byte[6 * type.byteSize()], zeros.toByteArray());
      assertEquals(2, zeros.rank());
      assertEquals(6, zeros.size());
    }
  }

  @Test
  void splitsRowsIntoSequences() {
    long[][] levels = {{0, 2}, {0, 1, 3}};
    try (Tensor rows = Tensor.of(new long[] {7, 8, 9}, 3, 1);
        Tensor ragged = rows.withLod(levels)) {
      assertArrayEquals(levels, ragged.lod());
      assertArrayEquals(rows.toLongArray(), ragged.toLongArray());
      assertEquals(0, rows.lod().length);
      assertFails(InvalidArgument.class, () -> rows.withLod(new long[] {0, 4}), "end at 4");
    }
  }

  @Test
  void copiesArraysInAndOut() {
    boolean[] flags = {true, false};
    byte[] bytes = {-1, 2};
    short[] shorts = {-300, 2};
    int[] ints = {-70000, 2};
    long[] longs = {Long.MIN_VALUE, 2};
    float[] floats = {-0.5f, 2.5f};
    double[] doubles = {0.1, 2.5};
    assertHolds("bool[2] [true, false]", flags, Tensor.of(flags, 2), Tensor::toBooleanArray);
    assertHolds("int8[2] [-1, 2]", bytes, Tensor.of(bytes, 2), Tensor::toByteArray);
    assertHolds(
        "uint8[2] [255, 2]",
        bytes,
        Tensor.fromBytes(DataType.UINT8, bytes, 2),
        Tensor::toByteArray);
    assertHolds("int16[2] [-300, 2]", shorts, Tensor.of(shorts, 2), Tensor::toShortArray);
    assertHolds("int32[2] [-70000, 2]", ints, Tensor.of(ints, 2), Tensor::toIntArray);
    assertHolds(
        "int64[2] [-9223372036854775808, 2]", longs, Tensor.of(longs, 2), Tensor::toLongArray);
    assertHolds("float32[2] [-0.5, 2.5]", floats, Tensor.of(floats, 2), Tensor::toFloatArray);
    assertHolds("float64[2] [0.1, 2.5]", doubles, Tensor.of(doubles, 2), Tensor::toDoubleArray);
  }

  @Test
  void halfPrecisionCrossesAsBits() {
    short[] bits = {0x3F00};
    assertHolds(
        "float16[] 1.75", bits, Tensor.fromBits(DataType.FLOAT16, bits), Tensor::toShortArray);
    assertHolds(
        "bfloat16[] 0.5", bits, Tensor.fromBits(DataType.BFLOAT16, bits), Tensor::toShortArray);
  }

  @Test
  void anEmptyTensorKeepsSizesOfSixtyFourBits() {
    float[] none = {};
    assertHolds(
        "float32[0, 5000000000] []",
        none,
        Tensor.of(none, 0, 5_000_000_000L),
        Tensor::toFloatArray);
  }

  @Test
  void refusesWhatDoesNotFit() {
    assertFails(InvalidArgument.class, () -> Tensor.of(new int[3], 2, 2), "3", "int32[2, 2]");
    assertFails(InvalidArgument.class, () -> Tensor.of(new int[3], -1, -3), "-1");
    assertFails(InvalidArgument.class, () -> Tensor.fromBytes(DataType.INT32, new byte[3]), "3");
    assertFails(InvalidArgument.class, () -> Tensor.fromBits(DataType.INT8, new short[1]), "int8");
    assertFails(NullPointerException.class, () -> Tensor.allocate(DataType.INT8, (long[]) null));
    try (Tensor ints = Tensor.of(new int[1])) {
      assertFails(InvalidArgument.class, ints::toFloatArray, "int32", "float32");
    }
  }

  @Test
  void savesAndLoads(@TempDir Path folder) {
    long[] values = {1, 2};
    Path file = folder.resolve("张量.npy");
    assertFails(NotFound.class, () -> Tensor.load(file), "张量.npy");
    try (Tensor tensor = Tensor.of(values, 2, 1)) {
      tensor.save(file);
    }
    assertHolds("int64[2, 1] [[1], [2]]", values, Tensor.load(file), Tensor::toLongArray);
  }

  /** The text is the core's own reading of the elements. Closes the tensor. */
  private static <A> void assertHolds(
      String text, A values, Tensor tensor, Function<Tensor, A> read) {
    try (tensor) {
      assertEquals(text, tensor.toString());
      assertArrayEquals(new Object[] {values}, new Object[] {read.apply(tensor)});
    }
  }
}
