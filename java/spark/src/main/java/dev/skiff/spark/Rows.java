package dev.skiff.spark;

import dev.skiff.SkiffException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Adds columns that are computed row by row. */
final class Rows {
  /** Gives the values of the new columns. */
  interface Computation<T> extends BiFunction<T, Row, Object[]>, Serializable {}

  static StructField field(String name, org.apache.spark.sql.types.DataType type) {
    return DataTypes.createStructField(name, type, true);
  }

  static StructType struct(StructField... fields) {
    return new StructType(fields);
  }

  /** The value in a row's column, which is a fault of that row if it is null. */
  static Object required(Row row, int position, String column) {
    if (row.isNullAt(position)) {
      throw new IllegalArgumentException("column '" + column + "' is null");
    }
    return row.get(position);
  }

  /** Gives each row the computed columns, or else an error, as {@link #attempt} does. */
  static <T> Dataset<Row> extend(
      Dataset<Row> rows,
      List<StructField> columns,
      String errorColumn,
      Broadcast<Parcel<T>> broadcast,
      Computation<T> computation) {
    StructType schema = rows.schema();
    for (StructField column : columns) {
      schema = with(schema, column);
    }
    schema = with(schema, field(errorColumn, DataTypes.StringType));
    int width = schema.length();
    MapFunction<Row, Row> extend =
        row -> {
          T loaded = broadcast.value().get();
          Object[] values = valuesOf(row, width);
          values[width - 1] =
              attempt(
                  () -> {
                    Object[] computed = computation.apply(loaded, row);
                    System.arraycopy(computed, 0, values, row.size(), computed.length);
                  });
          return RowFactory.create(values);
        };
    return rows.map(extend, Encoders.row(schema));
  }

  /**
   * Returns a row's own fault, such as a need for too much memory, or null. One of the executor,
   * such as a missing package or an interrupt, fails the task, which Spark can then try elsewhere.
   */
  static String attempt(Runnable work) {
    try {
      work.run();
      return null;
    } catch (SkiffException.Unavailable
        | SkiffException.Internal
        | SkiffException.Cancelled failure) {
      throw failure;
    } catch (SkiffException | IllegalArgumentException failure) {
      return failure.getMessage();
    }
  }

  /** The row's values, and nulls after them. */
  static Object[] valuesOf(Row row, int width) {
    Object[] values = new Object[width];
    Arrays.setAll(values, i -> i < row.size() ? row.get(i) : null);
    return values;
  }

  static StructType with(StructType schema, StructField column) {
    if (Arrays.stream(schema.fieldNames()).anyMatch(column.name()::equalsIgnoreCase)) {
      throw new IllegalArgumentException("there is already a column '" + column.name() + "'");
    }
    return schema.add(column);
  }

  private Rows() {}
}
