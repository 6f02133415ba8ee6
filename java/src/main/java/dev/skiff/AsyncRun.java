package dev.skiff;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs on an executor. Each shares what it uses, so the caller may close theirs. */
final class AsyncRun {
  private static final long IDLE_SECONDS = 10;
  private static final Executor DEFAULT_EXECUTOR = newPool();

  static CompletableFuture<Outputs> submit(Model model, NamedTensors inputs, RunOptions options) {
    Model shared = new Model(model);
    List<Tensor> tensors = new ArrayList<>();
    Runnable release =
        () -> {
          shared.close();
          tensors.forEach(Tensor::close);
        };
    try {
      inputs.tensors.forEach(input -> tensors.add(new Tensor(input)));
    } catch (RuntimeException closed) {
      release.run();
      throw closed;
    }
    NamedTensors held = new NamedTensors(inputs.names, tensors);
    return submit(options, release, run -> run.execute(shared, held));
  }

  /** Calls {@code release} once: before the future is completed, or before this throws. */
  static <T> CompletableFuture<T> submit(
      RunOptions options, Runnable release, Function<Run, T> work) {
    CompletableFuture<T> future = new CompletableFuture<>();
    try {
      Run run = new Run(options);
      Cancellation unwanted = new Cancellation();
      run.stopOn(unwanted);
      future.whenComplete((result, failure) -> unwanted.cancel());
      Supplier<T> workAndRelease =
          () -> {
            try {
              return work.apply(run);
            } finally {
              release.run();
            }
          };
      (options.executor != null ? options.executor : DEFAULT_EXECUTOR)
          .execute(() -> complete(future, workAndRelease));
    } catch (RuntimeException refused) {
      release.run();
      throw refused;
    }
    return future;
  }

  private static <T> void complete(CompletableFuture<T> future, Supplier<T> work) {
    try {
      // An executor may run this on a thread that has a scope open, such as the caller's.
      T result = TensorScope.outside(work);
      if (!future.complete(result) && result instanceof AutoCloseable) {
        ((AutoCloseable) result).close();
      }
    } catch (Exception | Error failure) {
      future.completeExceptionally(failure);
    }
  }

  /** Runs are long, and would starve the common pool. This one has no threads while it is idle. */
  private static Executor newPool() {
    int cores = Runtime.getRuntime().availableProcessors();
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            cores,
            cores,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            AsyncRun::newThread);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "skiff-async");
    thread.setDaemon(true);
    return thread;
  }

  private AsyncRun() {}
}
