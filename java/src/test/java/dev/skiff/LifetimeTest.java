package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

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
      Fixtures.collectGarbage();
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
      float[] expected = floatsOf(model.run(images));
      CountDownLatch running = new CountDownLatch(threads);
      Runnable runUntilClosed =
          () -> {
            running.countDown();
            while (true) {
              assertArrayEquals(expected, floatsOf(model.run(images)));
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

  @Test
  void aViewOutlivesItsTensor() throws InterruptedException {
    // Large enough that freeing it unmaps it, so that a stale view would fault.
    int count = 16 << 20;
    Tensor closed = Tensor.allocate(DataType.FLOAT32, count);
    FloatBuffer ofClosed = closed.floats().put(count - 1, 7).position(count - 1).slice();
    closed.close();
    FloatBuffer ofDropped =
        Tensor.allocate(DataType.FLOAT32, count)
            .bytes()
            .putFloat(0, 8)
            .slice()
            .asReadOnlyBuffer()
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer()
            .duplicate();
    for (int i = 0; i < 3; i++) {
      Fixtures.collectGarbage();
    }
    assertEquals(7, ofClosed.get(0));
    assertEquals(8, ofDropped.get(0));
  }

  @Test
  void aTensorHoldsItsBufferUntilItIsClosed() throws InterruptedException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(1).put(0, (byte) 5);
    Tensor tensor = Tensor.wrap(DataType.INT8, buffer);
    WeakReference<ByteBuffer> held = new WeakReference<>(buffer);
    buffer = null;
    Fixtures.collectGarbage();
    assertNotNull(held.get());
    assertEquals("int8[] 5", tensor.toString());
    tensor.close();
    Fixtures.collectGarbage();
    assertNull(held.get());
    Reference.reachabilityFence(tensor);
  }

  @Test
  @ExtendWith(OwnJvm.class)
  void exitingDuringRunsIsClean() throws InterruptedException {
    Model model = Fixtures.modelOf(2, x -> Ops.softmax(Ops.matmul(x, x)));
    Tensor x = Fixtures.noise(256, 256);
    CountDownLatch runs = new CountDownLatch(20);
    Runnable runForever =
        () -> {
          while (true) {
            model.run(x).close();
            Ops.relu(x).close();
            Fixtures.digits().close();
            runs.countDown();
          }
        };
    for (int i = 0; i < 4; i++) {
      new Thread(runForever).start();
    }
    runs.await();
    System.exit(0);
  }
}
