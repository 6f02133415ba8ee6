package dev.skiff;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * A dense, row-major array of up to nine dimensions, in native memory. No dimensions means one
 * element. Any number of threads may read a tensor at once.
 *
 * <p>{@code of} and {@code from…} copy elements in, and {@code to…Array} copies them out. {@code
 * wrap} and the views, such as {@link #floats}, copy nothing. A buffer gives the elements between
 * its position and its limit, and keeps both. Copies and views must take less than 2 GiB.
 *
 * <p>Elements are never converted: the wrong type or number of them throws {@link
 * SkiffException.InvalidArgument}, and {@code Ops.cast} converts.
 *
 * <p>A view, and any buffer derived from it, stays valid after its tensor is closed. The memory is
 * then freed when the last of them is collected.
 *
 * <p>A symbolic tensor stands for a value in a {@link GraphBuilder}'s graph. It has a data type,
 * but no shape and no elements: asking for those throws {@link SkiffException.InvalidArgument}.
 */
public final class Tensor implements Variable, AutoCloseable {
  final Handle handle;

  Tensor(long address) {
    handle = new Handle(this, address, Native::freeTensor);
    TensorScope.adopt(this);
  }

  /** Another owner of the same tensor, which is closed separately and belongs to no scope. */
  Tensor(Tensor shared) {
    handle = shared.handle.shareWith(this);
    Cleaner.keepAlive(shared);
  }

  /** A tensor of zeros. */
  public static Tensor allocate(DataType dataType, long... shape) {
    return allocate("cpu", dataType, shape);
  }

  /** A tensor of zeros on a device, named as for {@link #copyTo}. */
  public static Tensor allocate(String device, DataType dataType, long... shape) {
    return Native.allocateTensor(dataType, shape, device);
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
    return of(IntBuffer.wrap(values), shape);
  }

  /** An int64 tensor. */
  public static Tensor of(long[] values, long... shape) {
    return of(LongBuffer.wrap(values), shape);
  }

  /** A float32 tensor. */
  public static Tensor of(float[] values, long... shape) {
    return of(FloatBuffer.wrap(values), shape);
  }

  /** A float64 tensor. */
  public static Tensor of(double[] values, long... shape) {
    return of(DoubleBuffer.wrap(values), shape);
  }

  /** An int16 tensor, copied from a buffer of any kind and byte order. */
  public static Tensor of(ShortBuffer values, long... shape) {
    return filled(
        DataType.INT16,
        values.remaining(),
        shape,
        bytes -> bytes.asShortBuffer().put(values.slice()));
  }

  /** An int32 tensor, copied from a buffer of any kind and byte order. */
  public static Tensor of(IntBuffer values, long... shape) {
    return filled(
        DataType.INT32,
        values.remaining(),
        shape,
        bytes -> bytes.asIntBuffer().put(values.slice()));
  }

  /** An int64 tensor, copied from a buffer of any kind and byte order. */
  public static Tensor of(LongBuffer values, long... shape) {
    return filled(
        DataType.INT64,
        values.remaining(),
        shape,
        bytes -> bytes.asLongBuffer().put(values.slice()));
  }

  /** A float32 tensor, copied from a buffer of any kind and byte order. */
  public static Tensor of(FloatBuffer values, long... shape) {
    return filled(
        DataType.FLOAT32,
        values.remaining(),
        shape,
        bytes -> bytes.asFloatBuffer().put(values.slice()));
  }

  /** A float64 tensor, copied from a buffer of any kind and byte order. */
  public static Tensor of(DoubleBuffer values, long... shape) {
    return filled(
        DataType.FLOAT64,
        values.remaining(),
        shape,
        bytes -> bytes.asDoubleBuffer().put(values.slice()));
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

  /** A tensor of any type, from the bytes of its elements in the order that the buffer states. */
  public static Tensor fromBytes(DataType dataType, ByteBuffer bytes, long... shape) {
    int width = dataType.byteSize();
    if (bytes.remaining() % width != 0) {
      throw new SkiffException.InvalidArgument(
          bytes.remaining() + " bytes are not a whole number of " + dataType + " elements");
    }
    return filled(
        dataType, bytes.remaining() / width, shape, to -> Buffers.copy(dataType, bytes, to));
  }

  /**
   * A tensor of any type over a direct buffer's own memory, which it keeps from being collected.
   * Each sees what is written to the other, and a read-only buffer gives a read-only tensor.
   *
   * @throws SkiffException.InvalidArgument unless the buffer is direct, in {@link
   *     ByteOrder#nativeOrder}, and at a position that is aligned for the elements
   */
  public static Tensor wrap(DataType dataType, ByteBuffer bytes, long... shape) {
    return over(dataType, bytes, bytes.order(), shape);
  }

  /** As {@link #wrap(DataType, ByteBuffer, long...)}, for int16. */
  public static Tensor wrap(ShortBuffer values, long... shape) {
    return over(DataType.INT16, values, values.order(), shape);
  }

  /** As {@link #wrap(DataType, ByteBuffer, long...)}, for int32. */
  public static Tensor wrap(IntBuffer values, long... shape) {
    return over(DataType.INT32, values, values.order(), shape);
  }

  /** As {@link #wrap(DataType, ByteBuffer, long...)}, for int64. */
  public static Tensor wrap(LongBuffer values, long... shape) {
    return over(DataType.INT64, values, values.order(), shape);
  }

  /** As {@link #wrap(DataType, ByteBuffer, long...)}, for float32. */
  public static Tensor wrap(FloatBuffer values, long... shape) {
    return over(DataType.FLOAT32, values, values.order(), shape);
  }

  /** As {@link #wrap(DataType, ByteBuffer, long...)}, for float64. */
  public static Tensor wrap(DoubleBuffer values, long... shape) {
    return over(DataType.FLOAT64, values, values.order(), shape);
  }

  /** Reads a file in NumPy's .npy format. */
  public static Tensor load(Path path) {
    return Native.loadTensor(path);
  }

  /** Writes a file in NumPy's .npy format, which has no bfloat16. */
  public void save(Path path) {
    Native.saveTensor(this, path);
  }

  /** Whether it stands for a value in a graph. */
  public boolean isSymbolic() {
    return Native.tensorIsSymbolic(this);
  }

  /** Whether it wraps a read-only buffer. Its views are then read-only too. */
  public boolean isReadOnly() {
    return Native.tensorIsReadOnly(this);
  }

  /** Where the elements are, such as "cpu". */
  public String device() {
    return Native.tensorDevice(this);
  }

  /** The type of the elements. */
  public DataType dataType() {
    return Native.tensorDataType(this);
  }

  /** The size of each dimension. */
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

  /**
   * A copy on a device, named as for {@link LoadOptions#device}. Only the CPU's tensors can be read
   * or written. An op that is given a tensor on a GPU runs there.
   */
  public Tensor copyTo(String device) {
    return Native.copyTensorTo(this, device);
  }

  /**
   * A copy whose rows are split into ragged sequences, for a model whose input has LoD. Each level
   * lists offsets that start at zero and never fall: into the rows for the last level, and into the
   * next level for any other.
   */
  public Tensor withLod(long[]... levels) {
    return Native.raggedTensor(
        this,
        Arrays.stream(levels).mapToLong(level -> level.length).toArray(),
        Arrays.stream(levels).flatMapToLong(Arrays::stream).toArray());
  }

  /** The offsets at each level, as for {@link #withLod}. Empty unless the tensor is ragged. */
  public long[][] lod() {
    long[][] levels = new long[Native.tensorLodLevel(this)][];
    Arrays.setAll(levels, level -> Native.tensorOffsets(this, level));
    return levels;
  }

  /** A view of the bytes of a tensor of any type, in the machine's order. */
  public ByteBuffer bytes() {
    try (Call call = new Call()) {
      call.borrow(this);
      ByteBuffer root = Native.tensorBytes(this);
      handle.shareWith(root); // Every buffer derived from `root` refers to it.
      return isReadOnly() ? Wire.toNativeOrder(root.asReadOnlyBuffer()) : root;
    }
  }

  /** A view of an int16 tensor, or of the bits of a float16 or bfloat16 one. */
  public ShortBuffer shorts() {
    require(sixteenBitType());
    return bytes().asShortBuffer();
  }

  /** A view of an int32 tensor. */
  public IntBuffer ints() {
    require(DataType.INT32);
    return bytes().asIntBuffer();
  }

  /** A view of an int64 tensor. */
  public LongBuffer longs() {
    require(DataType.INT64);
    return bytes().asLongBuffer();
  }

  /** A view of a float32 tensor. */
  public FloatBuffer floats() {
    require(DataType.FLOAT32);
    return bytes().asFloatBuffer();
  }

  /** A view of a float64 tensor. */
  public DoubleBuffer doubles() {
    require(DataType.FLOAT64);
    return bytes().asDoubleBuffer();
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
    return copyOut(
        sixteenBitType(), short[]::new, (bytes, values) -> bytes.asShortBuffer().get(values));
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

  /** Frees the tensor, as soon as no call and no view is using it. */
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

  private static Tensor over(DataType type, Buffer buffer, ByteOrder order, long[] shape) {
    if (buffer.isDirect() && type.byteSize() > 1 && order != ByteOrder.nativeOrder()) {
      throw new SkiffException.InvalidArgument(
          "cannot wrap a "
              + order
              + " buffer; set order(ByteOrder.nativeOrder()) before filling it,"
              + " or copy it with Tensor.of or Tensor.fromBytes");
    }
    Tensor tensor = Native.wrapTensor(type, buffer, buffer.isReadOnly(), shape);
    tensor.handle.retain(buffer);
    return tensor;
  }

  private static Tensor filled(DataType type, int count, long[] shape, Consumer<ByteBuffer> fill) {
    double wanted = 1; // A long could overflow, and come round to the count.
    for (long size : shape) {
      wanted *= size;
    }
    if (wanted != count) {
      throw new SkiffException.InvalidArgument(
          count + " elements do not fit " + type + Arrays.toString(shape));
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

  private DataType sixteenBitType() {
    return dataType().byteSize() == Short.BYTES ? dataType() : DataType.INT16;
  }

  private void require(DataType type) {
    if (dataType() != type) {
      throw new SkiffException.InvalidArgument("the tensor holds " + dataType() + ", not " + type);
    }
  }

  /** Takes no view, which would put off freeing the tensor until a collection. */
  private <A> A copyOut(DataType type, IntFunction<A> newArray, BiConsumer<ByteBuffer, A> read) {
    require(type);
    try (Call call = new Call()) {
      call.borrow(this);
      ByteBuffer bytes = Native.tensorBytes(this);
      A values = newArray.apply(bytes.capacity() / type.byteSize());
      read.accept(bytes, values);
      return values;
    }
  }
}
