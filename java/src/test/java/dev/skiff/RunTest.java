package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.Cancelled;
import dev.skiff.SkiffException.DeadlineExceeded;
import dev.skiff.SkiffException.InvalidArgument;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class RunTest {
  private final Model digits = Fixtures.digits();
  private final Tensor images = Fixtures.images();

  // 34 TFLOP on one thread: a test that fails to stop this run times out.
  private static final Model ENDLESS = Fixtures.squarings(2000);
  private static final List<Tensor> LARGE = List.of(Tensor.allocate(DataType.FLOAT32, 2048, 2048));

  @AfterEach
  void close() {
    digits.close();
    images.close();
  }

  @Test
  void stopsAtADeadline() {
    RunOptions soon = new RunOptions().timeout(Duration.ofMillis(20));
    assertThrows(DeadlineExceeded.class, () -> ENDLESS.run(LARGE, soon));
    assertThrows(
        DeadlineExceeded.class,
        () -> digits.run(List.of(images), soon.timeout(Duration.ofNanos(-1))));
    RunOptions never = new RunOptions().timeout(Duration.ofSeconds(Long.MAX_VALUE));
    assertEquals(100, floatsOf(digits.run(Map.of("image", images), never)).length);
  }

  @Test
  void stopsWhenCancelled() {
    Cancellation cancellation = new Cancellation();
    RunOptions options = new RunOptions().cancellation(cancellation);
    assertEquals(100, floatsOf(digits.run(List.of(images), options)).length);
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
    assertThrows(Cancelled.class, () -> ENDLESS.run(LARGE, options));
    assertTrue(cancellation.isCancelled());
    assertThrows(Cancelled.class, () -> digits.run(List.of(images), options));
  }

  @Test
  void profilesOnRequest() {
    try (Outputs plain = digits.run(images);
        Outputs timed = digits.run(List.of(images), new RunOptions().profile(true))) {
      assertEquals(List.of(), plain.profile());
      OpTime last = timed.profile().get(timed.profile().size() - 1);
      assertEquals("softmax", last.op());
      assertTrue(last.shapes().contains("[10, 10]"), last::shapes);
      assertFalse(last.origin().isEmpty());
      assertTrue(last.time().toNanos() > 0);
    }
  }

  @Test
  void anAsyncRunGivesResultsOrATypedFailure() {
    assertArrayEquals(floatsOf(digits.run(images)), floatsOf(digits.runAsync(images).join()));
    assertInstanceOf(InvalidArgument.class, failureOf(digits.runAsync(Map.of("x", images))));
  }

  @Test
  @SuppressWarnings("try")
  void whatIsSubmittedMayBeClosed() {
    float[] expected = floatsOf(digits.run(images));
    List<Runnable> queue = new ArrayList<>();
    CompletableFuture<Outputs> future;
    try (TensorScope scope = TensorScope.open()) {
      future = digits.runAsync(List.of(images.copy()), new RunOptions().executor(queue::add));
    }
    digits.close();
    try (TensorScope ofTheExecutor = TensorScope.open()) {
      queue.get(0).run();
    }
    assertArrayEquals(expected, floatsOf(future.join()));
    assertFails(IllegalStateException.class, () -> digits.runAsync(images), "Model is closed");
  }

  @Test
  void timeInTheQueueCounts() throws InterruptedException {
    List<Runnable> queue = new ArrayList<>();
    RunOptions options = new RunOptions().timeout(Duration.ofMillis(50)).executor(queue::add);
    CompletableFuture<Outputs> future = digits.runAsync(List.of(images), options);
    Thread.sleep(60);
    queue.get(0).run();
    assertInstanceOf(DeadlineExceeded.class, failureOf(future));
  }

  @Test
  void cancellingAFutureStopsItsRun() throws InterruptedException {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    CompletableFuture<Outputs> future =
        ENDLESS.runAsync(LARGE, new RunOptions().executor(executor));
    Thread.sleep(50);
    assertTrue(future.cancel(true));
    executor.shutdown();
    assertTrue(executor.awaitTermination(30, TimeUnit.SECONDS));
  }

  private static Throwable failureOf(CompletableFuture<?> future) {
    return assertThrows(CompletionException.class, future::join).getCause();
  }
}
