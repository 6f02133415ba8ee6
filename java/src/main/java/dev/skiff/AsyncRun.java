package dev.skiff;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A run on an executor. It shares its model and inputs, so the caller may close theirs. */
final class AsyncRun {
  private static final long IDLE_SECONDS = 10;
  private static final Executor DEFAULT_EXECUTOR = newPool();

  private final CompletableFuture<Outputs> future = new CompletableFuture<>();
  private final List<Tensor> tensors = new ArrayList<>();
  private final Run run;
  private final Model model;
  private final String[] names;

  private AsyncRun(Model model, String[] names, RunOptions options) {
    this.run = new Run(options);
    this.model = new Model(model);
    this.names = names;
    Cancellation unwanted = new Cancellation();
    run.stopOn(unwanted);
    future.whenComplete((outputs, failure) -> unwanted.cancel());
  }

  static CompletableFuture<Outputs> submit(Model model, NamedTensors inputs, RunOptions options) {
    AsyncRun task = new AsyncRun(model, inputs.names, options);
    try {
      inputs.tensors.forEach(input -> task.tensors.add(new Tensor(input)));
      (options.executor != null ? options.executor : DEFAULT_EXECUTOR).execute(task::complete);
    } catch (RuntimeException refused) {
      task.release();
      throw refused;
    }
    return task.future;
  }

  private void complete() {
    try {
      // An executor may run this on a thread that has a scope open, such as the caller's.
      Outputs outputs = TensorScope.outside(this::executeAndRelease);
      if (!future.complete(outputs)) {
        outputs.close();
      }
    } catch (RuntimeException | Error failure) {
      future.completeExceptionally(failure);
    }
  }

  private Outputs executeAndRelease() {
    try {
      return run.execute(model, new NamedTensors(names, tensors));
    } finally {
      release();
    }
  }

  private void release() {
    model.close();
    tensors.forEach(Tensor::close);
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
}
