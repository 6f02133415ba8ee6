package dev.skiff;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Closes, in one go, every tensor that its thread makes while it is open.
 *
 * <pre>{@code
 * try (TensorScope scope = TensorScope.open()) {
 *   return scope.keep(Ops.relu(Ops.add(Ops.matmul(x, weights), bias)));
 * }
 * }</pre>
 *
 * <p>Scopes nest, and a tensor belongs to the innermost. Only the thread that opened a scope may
 * call it, though any thread may use its tensors. Models, and the results of {@code runAsync},
 * belong to no scope. This has nothing to do with a {@link Scope}, which names variables.
 */
public final class TensorScope implements AutoCloseable {
  private static final ThreadLocal<TensorScope> INNERMOST = new ThreadLocal<>();
  private static final int FIRST_SWEEP = 1024;

  private final Thread thread = Thread.currentThread();
  private final TensorScope enclosing = INNERMOST.get();
  // Not the tensors, or a scope that is never closed would keep them from the collector.
  private final Set<Handle> tensors = new HashSet<>();
  private int nextSweep = FIRST_SWEEP;
  private boolean closed;

  private TensorScope() {}

  /** Opens a scope on this thread, inside any that is open. */
  public static TensorScope open() {
    TensorScope scope = new TensorScope();
    INNERMOST.set(scope);
    return scope;
  }

  /**
   * Lets a tensor outlive this scope. It passes to the enclosing scope, or to the caller if there
   * is none. A tensor that is not this scope's stays where it is.
   *
   * @return {@code tensor}
   */
  public Tensor keep(Tensor tensor) {
    checkThread();
    if (closed) {
      throw new IllegalStateException("this TensorScope is closed");
    }
    if (tensors.remove(tensor.handle) && enclosing != null) {
      enclosing.add(tensor.handle);
    }
    return tensor;
  }

  /** As {@link #keep(Tensor)}, for each tensor of a list or of a run's {@link Outputs}. */
  public <T extends TensorList> T keep(T list) {
    list.forEach(this::keep);
    return list;
  }

  /** As {@link #keep(Tensor)}, for each tensor that was loaded from a file. */
  public Variables keep(Variables variables) {
    variables.tensors().forEach(this::keep);
    return variables;
  }

  /** Closes the scope's tensors, and any scopes that are still open inside it. */
  @Override
  public void close() {
    checkThread();
    while (!closed) {
      TensorScope innermost = INNERMOST.get();
      innermost.closed = true;
      innermost.tensors.forEach(Handle::close);
      innermost.tensors.clear();
      INNERMOST.set(innermost.enclosing);
    }
  }

  /** Gives a new tensor to this thread's innermost scope, if it has one. */
  static void adopt(Tensor tensor) {
    TensorScope innermost = INNERMOST.get();
    if (innermost != null) {
      innermost.add(tensor.handle);
    }
  }

  /** Does {@code work} as if this thread had no scope. */
  static <T> T outside(Supplier<T> work) {
    TensorScope innermost = INNERMOST.get();
    INNERMOST.remove();
    try {
      return work.get();
    } finally {
      INNERMOST.set(innermost);
    }
  }

  private void add(Handle tensor) {
    // A scope around a long loop must not collect the tensors that the loop itself closes.
    if (tensors.size() >= nextSweep) {
      tensors.removeIf(Handle::isClosed);
      nextSweep = Math.max(FIRST_SWEEP, 2 * tensors.size());
    }
    tensors.add(tensor);
  }

  private void checkThread() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException("this TensorScope belongs to the thread " + thread.getName());
    }
  }
}
