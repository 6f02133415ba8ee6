package dev.skiff.spark;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.skiff.DataType;
import dev.skiff.Ops;
import dev.skiff.Tensor;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** Tensors as the values of a column. The caller's TensorScope frees those that are made here. */
final class TensorColumn implements Serializable {
  private static final long serialVersionUID = 1;

  private final String name;
  private final int position;
  private final DataType dataType;
  private final long[] shape;

  TensorColumn(StructType schema, String name, DataType dataType, long[] shape) {
    this.name = name;
    this.position = schema.fieldIndex(name);
    this.dataType = dataType;
    this.shape = shape;
    org.apache.spark.sql.types.DataType type = schema.apply(position).dataType();
    org.apache.spark.sql.types.DataType element =
        type instanceof ArrayType ? ((ArrayType) type).elementType() : null;
    if (!(type.equals(BinaryType)
        || element instanceof NumericType
        || BooleanType.equals(element))) {
      throw new IllegalArgumentException(
          "column '" + name + "' is " + type.simpleString() + ", not a flat array or binary");
    }
  }

  Tensor read(Row row) {
    Object value = Rows.required(row, position, name);
    Tensor flat =
        value instanceof byte[]
            ? Tensor.fromBytes(DataType.UINT8, (byte[]) value, ((byte[]) value).length)
            : flat(row.getList(position));
    return Ops.reshape(Ops.cast(flat, dataType), shape);
  }

  static StructType typeFor(DataType dataType) {
    DataType wide = widened(dataType);
    org.apache.spark.sql.types.DataType element =
        wide == DataType.BOOL
            ? BooleanType
            : wide == DataType.FLOAT32
                ? FloatType
                : wide == DataType.FLOAT64 ? DoubleType : LongType;
    return Rows.struct(
        Rows.field("shape", createArrayType(LongType, false)),
        Rows.field("values", createArrayType(element, false)));
  }

  static Row asRow(Tensor tensor) {
    DataType wide = widened(tensor.dataType());
    Tensor values = wide == tensor.dataType() ? tensor : Ops.cast(tensor, wide);
    switch (wide) {
      case BOOL:
        return RowFactory.create(tensor.shape(), values.toBooleanArray());
      case FLOAT32:
        return RowFactory.create(tensor.shape(), values.toFloatArray());
      case FLOAT64:
        return RowFactory.create(tensor.shape(), values.toDoubleArray());
      default:
        return RowFactory.create(tensor.shape(), values.toLongArray());
    }
  }

  private static DataType widened(DataType dataType) {
    switch (dataType) {
      case BOOL:
      case FLOAT64:
        return dataType;
      case FLOAT16:
      case BFLOAT16:
      case FLOAT32:
        return DataType.FLOAT32;
      default:
        return DataType.INT64;
    }
  }

  private Tensor flat(List<Object> elements) {
    return widened(dataType) == DataType.INT64
        ? Tensor.of(elements.stream().mapToLong(x -> integer(number(x))).toArray(), elements.size())
        : Tensor.of(
            elements.stream().mapToDouble(x -> number(x).doubleValue()).toArray(), elements.size());
  }

  private long integer(Number number) {
    long value = number.longValue();
    int unused = Long.SIZE - Byte.SIZE * dataType.byteSize();
    long kept = dataType == DataType.UINT8 ? value & 0xFF : value << unused >> unused;
    if (kept != value || number.doubleValue() != (double) value) {
      throw new IllegalArgumentException(
          "column '" + name + "' holds " + number + ", which is no " + dataType);
    }
    return value;
  }

  private Number number(Object element) {
    if (element == null) {
      throw new IllegalArgumentException("column '" + name + "' holds a null");
    }
    return element instanceof Boolean
        ? Integer.valueOf((Boolean) element ? 1 : 0)
        : (Number) element;
  }
}
