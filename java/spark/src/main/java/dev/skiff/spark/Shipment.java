package dev.skiff.spark;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * A parcel that has been broadcast. The driver keeps the latest few, and so the executors keep what
 * they have loaded from them.
 *
 * @param <T> what is loaded
 * @param <D> what the driver has learnt of it
 */
final class Shipment<T, D> {
  static final int MOST_KEPT = 4;

  /** The least recently used is first. */
  private static final Map<List<Object>, Shipment<?, ?>> KEPT = new LinkedHashMap<>(8, 1, true);

  final Broadcast<Parcel<T>> parcel;
  final D description;
  private final SparkContext context;

  private Shipment(SparkContext context, Parcel<T> parcel, D description) {
    this.context = context;
    this.parcel = JavaSparkContext.fromSparkContext(context).broadcast(parcel);
    this.description = description;
  }

  /**
   * The one that was made for the same files and an equal loader, or else a new one.
   *
   * @param describe is called before a new one is made, and may throw
   */
  @SuppressWarnings("unchecked") // Equal loaders are of one class.
  static synchronized <T, D> Shipment<T, D> of(
      SparkContext context,
      Parcel.Contents contents,
      Parcel.Loader<T> loader,
      Supplier<D> describe) {
    KEPT.values().removeIf(kept -> kept.context.isStopped());
    List<Object> key = Arrays.asList(context, contents.stamps(), serialized(loader));
    Shipment<T, D> shipment = (Shipment<T, D>) KEPT.get(key);
    if (shipment == null) {
      D description = describe.get();
      shipment = new Shipment<>(context, new Parcel<>(contents, loader), description);
      KEPT.put(key, shipment);
    }
    if (KEPT.size() > MOST_KEPT) {
      Iterator<Shipment<?, ?>> oldest = KEPT.values().iterator();
      oldest.next().parcel.unpersist(); // A dataset that still needs it fetches it again.
      oldest.remove();
    }
    return shipment;
  }

  private static ByteBuffer serialized(Object loader) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      stream.writeObject(loader);
    } catch (IOException failure) {
      throw new IllegalArgumentException("the options cannot be sent: " + failure, failure);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }
}
