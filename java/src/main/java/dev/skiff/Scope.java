package dev.skiff;

import java.util.List;
import java.util.Optional;

/**
 * Variables by name, for {@link Operator}s to read and write. A name that a scope lacks is looked
 * up in its parent, and so on; writes never reach a parent.
 *
 * <p>Any number of threads may use a scope at once: each call sees a variable as it was before a
 * write or after it. Each tensor and scope that it returns is the caller's to close, and stays
 * valid whatever happens to this one.
 */
public final class Scope implements AutoCloseable {
  final Handle handle;

  /** An empty scope without a parent. */
  public Scope() {
    this(Native.makeScope());
  }

  private Scope(long address) {
    handle = new Handle(this, address, Native::freeScope);
  }

  /**
   * An empty scope whose parent is this one, which may then be closed.
   *
   * @throws SkiffException.ResourceExhausted beyond 1000 ancestors
   */
  public Scope newChild() {
    return new Scope(Native.makeChildScope(this));
  }

  /** The parent, if there is one, as a new object that is closed separately. */
  public Optional<Scope> parent() {
    long address = Native.scopeParent(this);
    return address == 0 ? Optional.empty() : Optional.of(new Scope(address));
  }

  /**
   * Adds or replaces a variable, which hides any of that name in an ancestor. A tensor may be
   * closed afterwards. Its elements are shared, but those of one from {@code Tensor.wrap} are
   * copied, so the scope never depends on a buffer.
   *
   * @throws SkiffException.InvalidArgument on an empty name or a symbolic tensor
   */
  public void set(String name, Variable value) {
    boolean wraps = value instanceof Tensor && ((Tensor) value).handle.retainsMemory();
    Reclaimer.collectIfDue();
    Native.setVariable(this, name, value, wraps);
  }

  /** Removes this scope's own variable, and returns whether there was one. */
  public boolean erase(String name) {
    return Native.eraseVariable(this, name);
  }

  /** Those of this scope's own variables, sorted. */
  public List<String> names() {
    return Lists.of(Native.scopeNames(this));
  }

  /** Whether this scope or an ancestor has the variable. */
  public boolean contains(String name) {
    return Native.scopeContains(this, name);
  }

  /** The variable, if this scope or an ancestor has it. */
  public Optional<Variable> find(String name) {
    return Native.findVariable(this, name);
  }

  /**
   * A tensor of this scope or an ancestor, which shares the variable's elements.
   *
   * @throws SkiffException.NotFound if there is no such variable
   * @throws SkiffException.InvalidArgument if it is a vocabulary
   */
  public Tensor getTensor(String name) {
    return Native.scopeTensor(this, name);
  }

  /**
   * A copy of a vocabulary of this scope or an ancestor.
   *
   * @throws SkiffException.NotFound if there is no such variable
   * @throws SkiffException.InvalidArgument if it is a tensor
   */
  public Vocabulary getVocabulary(String name) {
    return Native.scopeVocabulary(this, name);
  }

  /** Frees the variables, as soon as no call and no child is using them. */
  @Override
  public void close() {
    handle.close();
  }
}
