package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.InvalidArgument;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The tensors here are small, and left to the collector. */
final class BufferTest {
  private static ByteBuffer direct(int size) {
    return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
  }

  @Test
  void wrappingSharesWhatLiesBetweenPositionAndLimit() {
    ByteBuffer bytes = direct(16);
    FloatBuffer floats = bytes.asFloatBuffer().put(new float[] {1, 2, 3, 4}).position(1).limit(3);
    Tensor ofFloats = Tensor.wrap(floats, 2);
    Tensor ofBytes = Tensor.wrap(DataType.FLOAT32, bytes.position(8), 2);
    floats.put(2, 30);
    assertArrayEquals(new float[] {2, 30}, ofFloats.toFloatArray());
    assertArrayEquals(new float[] {30, 4}, Ops.relu(ofBytes).toFloatArray());
    ofFloats.floats().put(0, 20);
    assertEquals(20, floats.get());
    assertEquals(8, bytes.position());
  }

  @Test
  void wrapsCopiesAndViewsEveryKindOfBuffer() {
    assertSevens(
        Tensor.wrap(direct(4).asShortBuffer().put(1, (short) 7).position(1)),
        t -> Tensor.of(t.shorts()),
        "int16");
    assertSevens(
        Tensor.wrap(direct(8).asIntBuffer().put(1, 7).position(1)),
        t -> Tensor.of(t.ints()),
        "int32");
    assertSevens(
        Tensor.wrap(direct(16).asLongBuffer().put(1, 7).position(1)),
        t -> Tensor.of(t.longs()),
        "int64");
    assertSevens(
        Tensor.wrap(direct(16).asDoubleBuffer().put(1, 7).position(1)),
        t -> Tensor.of(t.doubles()),
        "float64");
    assertEquals(0, Tensor.wrap(direct(0).asFloatBuffer(), 0).floats().capacity());
  }

  @Test
  void aBigEndianBufferIsCopiedRightAndNotWrapped() {
    ByteBuffer big = ByteBuffer.allocateDirect(12).putFloat(1).putFloat(2).putFloat(3).position(4);
    assertArrayEquals(new float[] {2, 3}, Tensor.of(big.asFloatBuffer(), 2).toFloatArray());
    assertArrayEquals(
        new float[] {2, 3}, Tensor.fromBytes(DataType.FLOAT32, big, 2).toFloatArray());
    assertFails(InvalidArgument.class, () -> Tensor.wrap(big.asFloatBuffer(), 2), "BIG_ENDIAN");
    assertFails(InvalidArgument.class, () -> Tensor.wrap(DataType.FLOAT32, big, 2), "nativeOrder");
    assertEquals(0x40, Tensor.wrap(DataType.UINT8, big, 8).bytes().get(0));
  }

  @Test
  void copiesBytesOfEveryWidth() {
    ByteBuffer bytes = ByteBuffer.wrap(new byte[] {9, 0, 0, 0, 0, 0, 0, 1, 2}).position(1);
    assertEquals("int64[] 258", Tensor.fromBytes(DataType.INT64, bytes).toString());
    assertEquals("int16[] 258", Tensor.fromBytes(DataType.INT16, bytes.position(7)).toString());
    assertEquals("uint8[2] [1, 2]", Tensor.fromBytes(DataType.UINT8, bytes, 2).toString());
    assertArrayEquals(new byte[] {1, 1}, Tensor.fromBytes(DataType.BOOL, bytes, 2).toByteArray());
    assertFails(InvalidArgument.class, () -> Tensor.fromBytes(DataType.INT32, bytes, 0), "2 bytes");
  }

  @Test
  void aReadOnlyBufferStaysReadOnly() {
    Tensor tensor = Tensor.wrap(direct(4).asFloatBuffer().put(0, 2).asReadOnlyBuffer());
    assertTrue(tensor.isReadOnly());
    assertEquals(2, tensor.floats().get(0));
    assertThrows(ReadOnlyBufferException.class, () -> tensor.floats().put(0, 1));
    assertFalse(tensor.copy().floats().isReadOnly());
  }

  @Test
  void refusesWhatCannotBeShared() {
    assertFails(InvalidArgument.class, () -> Tensor.wrap(FloatBuffer.allocate(1)), "direct");
    assertFails(InvalidArgument.class, () -> Tensor.wrap(direct(8).asFloatBuffer(), 3), "8 bytes");
    assertFails(
        InvalidArgument.class,
        () -> Tensor.wrap(DataType.INT32, direct(5).position(1)),
        "multiple of 4");
    assertFails(InvalidArgument.class, Tensor.of(new int[1])::floats, "int32", "float32");
  }

  private static void assertSevens(Tensor wrapped, UnaryOperator<Tensor> copyOfView, String type) {
    assertEquals(type + "[] 7", wrapped.toString());
    assertEquals(type + "[] 7", copyOfView.apply(wrapped).toString());
  }
}
