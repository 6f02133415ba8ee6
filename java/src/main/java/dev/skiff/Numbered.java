package dev.skiff;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.IntFunction;

/** Makes members from their numbers, which start at 1. It can go on past one that throws. */
final class Numbered<T> implements Iterator<T> {
  private final int count;
  private final IntFunction<T> member;
  private int given;

  Numbered(int count, IntFunction<T> member) {
    this.count = count;
    this.member = member;
  }

  @Override
  public boolean hasNext() {
    return given < count;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return member.apply(++given);
  }
}
