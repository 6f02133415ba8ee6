package dev.skiff;

import java.util.ArrayList;
import java.util.List;

/** The objects that one native call uses. None of them is freed until the call is closed. */
final class Call implements AutoCloseable {
  private final List<Handle> borrowed = new ArrayList<>();

  /** Loading here, and not in a class's initializer, lets every failed attempt give its reasons. */
  Call() {
    NativeLibrary.require();
  }

  long borrow(Tensor tensor) {
    return borrow(tensor, tensor.handle);
  }

  /** Gives zero for null. */
  long borrowIfGiven(Tensor tensor) {
    return tensor == null ? 0 : borrow(tensor);
  }

  long borrowIfGiven(Monitor monitor) {
    return monitor == null ? 0 : borrow(monitor, monitor.handle);
  }

  long[] borrowAll(List<Tensor> tensors) {
    // A snapshot, so that a list that changes meanwhile cannot leave an address unset.
    Object[] members = tensors.toArray();
    long[] addresses = new long[members.length];
    for (int i = 0; i < members.length; i++) {
      addresses[i] = borrow((Tensor) members[i]);
    }
    return addresses;
  }

  /** {@code handle} is the owner's. */
  long borrow(Object owner, Handle handle) {
    long address = handle.acquire();
    Cleaner.keepAlive(owner); // Or the cleaner could close the handle first.
    borrowed.add(handle);
    return address;
  }

  @Override
  public void close() {
    borrowed.forEach(Handle::release);
  }
}
