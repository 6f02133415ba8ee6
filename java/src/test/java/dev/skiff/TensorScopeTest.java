package dev.skiff;

import static dev.skiff.Fixtures.assertClosed;
import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try")
final class TensorScopeTest {
  private static Tensor one() {
    return Tensor.of(new float[] {1});
  }

  @Test
  void closesWhatItDoesNotKeep() {
    Tensor before = one();
    Tensor temporary;
    Tensor kept;
    Outputs outputs;
    try (TensorScope scope = TensorScope.open();
        Model model = Fixtures.digits()) {
      temporary = Ops.add(before, before);
      kept = scope.keep(Ops.add(temporary, before));
      outputs = scope.keep(model.run(Fixtures.images()));
    }
    assertClosed(temporary);
    assertArrayEquals(new float[] {3}, kept.toFloatArray());
    assertEquals(1, before.size());
    assertEquals(100, floatsOf(outputs).length);
  }

  @Test
  void whatIsKeptPassesToTheEnclosingScope() {
    Tensor before = one();
    Tensor kept;
    try (TensorScope outer = TensorScope.open()) {
      try (TensorScope inner = TensorScope.open()) {
        kept = inner.keep(one());
        inner.keep(before);
      }
      assertEquals(1, kept.size());
    }
    assertClosed(kept);
    assertEquals(1, before.size());
  }

  @Test
  void closesInAnyOrder() {
    TensorScope outer = TensorScope.open();
    TensorScope inner = TensorScope.open();
    Tensor tensor = one();
    outer.close();
    assertClosed(tensor);
    Tensor after = one();
    inner.close();
    outer.close();
    assertEquals(1, after.size());
    assertFails(IllegalStateException.class, () -> inner.keep(after), "TensorScope is closed");
  }

  @Test
  void belongsToOneThread() throws Exception {
    Tensor[] elsewhere = new Tensor[1];
    try (TensorScope scope = TensorScope.open()) {
      Fixtures.onThreads(
          1,
          thread -> {
            elsewhere[0] = one();
            assertFails(IllegalStateException.class, scope::close, "thread");
          });
    }
    assertEquals(1, elsewhere[0].size());
  }

  @Test
  void letsGoOfTensorsThatAreClosedEarly() throws InterruptedException {
    Tensor open;
    try (TensorScope scope = TensorScope.open()) {
      open = one();
      WeakReference<Tensor> early = new WeakReference<>(one());
      early.get().close();
      for (int i = 0; i < 2000; i++) {
        one().close();
      }
      Fixtures.collectGarbage();
      assertEquals(null, early.get());
    }
    assertClosed(open);
  }
}
