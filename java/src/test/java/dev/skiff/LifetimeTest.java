package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class LifetimeTest {
  @Test
  void closingTwiceIsHarmlessAndLaterUseThrows() {
    Model model = Fixtures.digits();
    Tensor images = Fixtures.images();
    Tensor copy = images.copy();
    Outputs outputs = model.run(images);
    float[] scores = outputs.get(0).toFloatArray();

    images.close();
    images.close();
    assertFails(IllegalStateException.class, images::shape, "Tensor is closed");
    assertFails(IllegalStateException.class, () -> model.run(images), "Tensor is closed");
    assertFails(IllegalStateException.class, () -> Ops.add(copy, images), "Tensor is closed");
    assertEquals("closed tensor", images.toString());

    model.close();
    model.close();
    assertFails(IllegalStateException.class, () -> model.run(copy), "Model is closed");
    assertArrayEquals(scores, outputs.get(0).toFloatArray());
    assertEquals(640, copy.size());

    outputs.close();
    outputs.close();
    assertFails(IllegalStateException.class, () -> outputs.get(0).size(), "Tensor is closed");
    copy.close();
  }

  @Test
  void theLastUserFreesExactlyOnce() {
    List<Long> freed = new ArrayList<>();
    Object owner = new Object();
    Handle handle = new Handle(owner, 42, freed::add);
    assertEquals(42, handle.acquire());
    handle.acquire();
    handle.close();
    assertFails(IllegalStateException.class, handle::acquire, "closed");
    handle.release();
    assertEquals(List.of(), freed);
    handle.release();
    handle.close();
    assertEquals(List.of(42L), freed);
    Reference.reachabilityFence(owner);
  }

  @Test
  void theCollectorFreesWhatIsForgotten() throws InterruptedException {
    CompletableFuture<Long> freed = new CompletableFuture<>();
    new Handle(new Object(), 42, freed::complete);
    while (!freed.isDone()) {
      System.gc();
      TimeUnit.MILLISECONDS.sleep(10);
    }
    assertEquals(42, freed.join());
  }

  @Test
  void closingDuringRunsIsSafe() throws Exception {
    int threads = 4;
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    for (int round = 0; round < 20; round++) {
      Model model = Fixtures.digits();
      Tensor images = Fixtures.images();
      float[] expected = scores(model.run(images));
      CountDownLatch running = new CountDownLatch(threads);
      Runnable runUntilClosed =
          () -> {
            running.countDown();
            while (true) {
              assertArrayEquals(expected, scores(model.run(images)));
            }
          };
      List<Future<?>> runners = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        runners.add(
            pool.submit(
                () -> assertFails(IllegalStateException.class, runUntilClosed::run, "closed")));
      }
      running.await();
      (round % 2 == 0 ? model : images).close();
      for (Future<?> runner : runners) {
        runner.get();
      }
      model.close();
      images.close();
    }
    pool.shutdown();
  }

  private static float[] scores(Outputs outputs) {
    try (outputs) {
      return outputs.get(0).toFloatArray();
    }
  }
}
