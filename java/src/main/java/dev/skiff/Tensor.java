package dev.skiff;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * A dense, row-major array of up to nine dimensions, in native memory. No dimensions means one
 * element. Any number of threads may read a tensor at once.
 *
 * <p>Arrays are copied in and out, and must take less than 2 GiB. They are never converted: an
 * array of the wrong type or length throws {@link SkiffException.InvalidArgument}, and {@code
 * Ops.cast} converts.
 */
public final class Tensor implements AutoCloseable {
  final Handle handle;

  Tensor(long address) {
    handle = new Handle(this, address, Native::freeTensor);
  }

  /** A tensor of zeros. */
  public static Tensor allocate(DataType dataType, long... shape) {
    return Native.allocateTensor(dataType, shape);
  }

  /** A bool tensor. */
  public static Tensor of(boolean[] values, long... shape) {
    return filled(
        DataType.BOOL,
        values.length,
        shape,
        bytes -> {
          for (boolean value : values) {
            bytes.put((byte) (value ? 1 : 0));
          }
        });
  }

  /** An int8 tensor. {@link #fromBytes} makes a uint8 one. */
  public static Tensor of(byte[] values, long... shape) {
    return filled(DataType.INT8, values.length, shape, bytes -> bytes.put(values));
  }

  /** An int16 tensor. {@link #fromBits} makes a float16 or bfloat16 one. */
  public static Tensor of(short[] values, long... shape) {
    return fromBits(DataType.INT16, values, shape);
  }

  /** An int32 tensor. */
  public static Tensor of(int[] values, long... shape) {
    return filled(DataType.INT32, values.length, shape, bytes -> bytes.asIntBuffer().put(values));
  }

  /** An int64 tensor. */
  public static Tensor of(long[] values, long... shape) {
    return filled(DataType.INT64, values.length, shape, bytes -> bytes.asLongBuffer().put(values));
  }

  /** A float32 tensor. */
  public static Tensor of(float[] values, long... shape) {
    return filled(
        DataType.FLOAT32, values.length, shape, bytes -> bytes.asFloatBuffer().put(values));
  }

  /** A float64 tensor. */
  public static Tensor of(double[] values, long... shape) {
    return filled(
        DataType.FLOAT64, values.length, shape, bytes -> bytes.asDoubleBuffer().put(values));
  }

  /** A tensor of a 16-bit type, from the bits of each element. */
  public static Tensor fromBits(DataType dataType, short[] bits, long... shape) {
    if (dataType.byteSize() != Short.BYTES) {
      throw new SkiffException.InvalidArgument(dataType + " is not a 16-bit type");
    }
    return filled(dataType, bits.length, shape, bytes -> bytes.asShortBuffer().put(bits));
  }

  /** A tensor of any type, from the bytes of its elements in the machine's order. */
  public static Tensor fromBytes(DataType dataType, byte[] bytes, long... shape) {
    return Native.tensorFromBytes(dataType, bytes, shape);
  }

  /** Reads a file in NumPy's .npy format. */
  public static Tensor load(Path path) {
    return Native.loadTensor(path);
  }

  /** Writes a file in NumPy's .npy format, which has no bfloat16. */
  public void save(Path path) {
    Native.saveTensor(this, path);
  }

  public DataType dataType() {
    return Native.tensorDataType(this);
  }

  public long[] shape() {
    return Native.tensorShape(this);
  }

  /** The number of dimensions. */
  public int rank() {
    return shape().length;
  }

  /** The number of elements. */
  public long size() {
    return Native.tensorSize(this);
  }

  /** A tensor with a copy of the elements, which is closed separately. */
  public Tensor copy() {
    return Native.cloneTensor(this);
  }

  /** The elements of a bool tensor. */
  public boolean[] toBooleanArray() {
    return copyOut(
        DataType.BOOL,
        boolean[]::new,
        (bytes, values) -> {
          for (int i = 0; i < values.length; i++) {
            values[i] = bytes.get() != 0;
          }
        });
  }

  /** The elements of an int8 or uint8 tensor, or the bytes of any other in the machine's order. */
  public byte[] toByteArray() {
    DataType type = dataType();
    return copyOut(type, count -> new byte[count * type.byteSize()], ByteBuffer::get);
  }

  /** The elements of an int16 tensor, or the bits of those of a float16 or bfloat16 one. */
  public short[] toShortArray() {
    DataType type = dataType().byteSize() == Short.BYTES ? dataType() : DataType.INT16;
    return copyOut(type, short[]::new, (bytes, values) -> bytes.asShortBuffer().get(values));
  }

  /** The elements of an int32 tensor. */
  public int[] toIntArray() {
    return copyOut(DataType.INT32, int[]::new, (bytes, values) -> bytes.asIntBuffer().get(values));
  }

  /** The elements of an int64 tensor. */
  public long[] toLongArray() {
    return copyOut(
        DataType.INT64, long[]::new, (bytes, values) -> bytes.asLongBuffer().get(values));
  }

  /** The elements of a float32 tensor. */
  public float[] toFloatArray() {
    return copyOut(
        DataType.FLOAT32, float[]::new, (bytes, values) -> bytes.asFloatBuffer().get(values));
  }

  /** The elements of a float64 tensor. */
  public double[] toDoubleArray() {
    return copyOut(
        DataType.FLOAT64, double[]::new, (bytes, values) -> bytes.asDoubleBuffer().get(values));
  }

  /** Frees the tensor, as soon as the calls that are using it have returned. */
  @Override
  public void close() {
    handle.close();
  }

  /** The data type, the shape and the elements, shortened if they are many. It never throws. */
  @Override
  public String toString() {
    try {
      return Native.tensorText(this);
    } catch (IllegalStateException closed) {
      return "closed tensor";
    }
  }

  private static Tensor filled(DataType type, int count, long[] shape, Consumer<ByteBuffer> fill) {
    double wanted = 1; // A long could overflow, and come round to the count.
    for (long size : shape) {
      wanted *= size;
    }
    if (wanted != count) {
      throw new SkiffException.InvalidArgument(
          "an array of length " + count + " does not fit " + type + Arrays.toString(shape));
    }
    Tensor tensor = allocate(type, shape);
    try (Call call = new Call()) {
      call.borrow(tensor);
      fill.accept(Native.tensorBytes(tensor));
      return tensor;
    } catch (RuntimeException failure) {
      tensor.close();
      throw failure;
    }
  }

  private <A> A copyOut(DataType type, IntFunction<A> newArray, BiConsumer<ByteBuffer, A> read) {
    if (dataType() != type) {
      throw new SkiffException.InvalidArgument("the tensor holds " + dataType() + ", not " + type);
    }
    try (Call call = new Call()) {
      call.borrow(this);
      ByteBuffer bytes = Native.tensorBytes(this);
      A values = newArray.apply(bytes.capacity() / type.byteSize());
      read.accept(bytes, values);
      return values;
    }
  }
}
