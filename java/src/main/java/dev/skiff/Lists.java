package dev.skiff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Lists that nobody can change, and that refuse null members. Java 8 has none of its own. */
final class Lists {
  @SafeVarargs
  @SuppressWarnings("varargs")
  static <T> List<T> of(T... members) {
    return copyOf(Arrays.asList(members));
  }

  static <T> List<T> copyOf(Collection<? extends T> members) {
    List<T> copy = new ArrayList<>(members);
    copy.forEach(Objects::requireNonNull);
    return Collections.unmodifiableList(copy);
  }

  private Lists() {}
}
