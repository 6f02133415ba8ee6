package dev.skiff;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An unmodifiable map from each token to its id. It holds no native memory. */
public final class Vocabulary extends AbstractMap<String, Integer> implements Variable {
  private final Map<String, Integer> ids;

  /** Takes a map that is already unmodifiable. */
  Vocabulary(Map<String, Integer> ids) {
    this.ids = ids;
  }

  /**
   * A copy of {@code ids}.
   *
   * @throws SkiffException.InvalidArgument if a token has half of a surrogate pair, which UTF-8
   *     cannot hold
   */
  public static Vocabulary of(Map<String, Integer> ids) {
    Map<String, Integer> copy = new LinkedHashMap<>(ids);
    copy.forEach(
        (token, id) -> {
          Objects.requireNonNull(id, "id");
          if (token.codePoints().anyMatch(one -> Character.getType(one) == Character.SURROGATE)) {
            throw new SkiffException.InvalidArgument(
                "the token with id " + id + " has half of a surrogate pair");
          }
        });
    return new Vocabulary(Collections.unmodifiableMap(copy));
  }

  @Override
  public Integer get(Object token) {
    return ids.get(token);
  }

  @Override
  public boolean containsKey(Object token) {
    return ids.containsKey(token);
  }

  @Override
  public Set<Map.Entry<String, Integer>> entrySet() {
    return ids.entrySet();
  }
}
