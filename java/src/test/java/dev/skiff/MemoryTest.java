package dev.skiff;

import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test measures a process of its own. */
@ExtendWith(OwnJvm.class)
final class MemoryTest {
  private static final long MB = 1 << 20;

  @Test
  void sixteenThreadsShareOneCopyOfTheWeights() throws Exception {
    Model model = Fixtures.modelOf(2, x -> Ops.matmul(x, Fixtures.noise(2048, 2048))); // 16 MB.
    List<Tensor> inputs = new ArrayList<>();
    List<float[]> serial = new ArrayList<>();
    for (int rows = 1; rows <= 7; rows++) {
      inputs.add(Fixtures.noise(rows, 2048));
      serial.add(floatsOf(model.run(inputs.get(rows - 1))));
    }
    model.releaseIdleMemory();
    long before = residentBytes();
    Fixtures.onThreads(
        16,
        thread -> {
          for (int run = thread; run < thread + 10; run++) {
            assertArrayEquals(serial.get(run % 7), floatsOf(model.run(inputs.get(run % 7))));
          }
        });
    assertGrewLessThan(16 * MB, before);
  }

  @Test
  void shortLivedThreadsLeaveNothingBehind() throws Exception {
    Model model = convolutions();
    Tensor image = Fixtures.noise(1, 3, 32, 32);
    IntConsumer run = thread -> model.run(image).close();
    for (int i = 0; i < 300; i++) {
      Fixtures.onThreads(1, run);
    }
    long before = residentBytes();
    long threads = status("Threads");
    for (int i = 0; i < 1000; i++) {
      Fixtures.onThreads(1, run);
    }
    assertGrewLessThan(4 * MB, before);
    for (int wait = 0; wait < 500 && status("Threads") > threads; wait++) {
      Thread.sleep(10); // The last may still be ending.
    }
    assertTrue(status("Threads") <= threads);
  }

  @Test
  void aMillionClosedTensorsTakeNoMemory() throws IOException {
    Tensor kilobyte = Fixtures.noise(256);
    long before = residentBytes();
    for (int i = 0; i < 1_000_000; i++) {
      kilobyte.copy().close();
    }
    assertGrewLessThan(16 * MB, before);
  }

  @Test
  void aMillionForgottenTensorsTakeBoundedMemory() throws IOException {
    assertBounded(1_000_000, Fixtures.noise(256), Tensor::copy);
  }

  /** These make too little Java garbage for the collector to come by itself. */
  @Test
  void largeForgottenTensorsAndViewsTakeBoundedMemory() throws IOException {
    Tensor megabyte = Fixtures.noise(1 << 18);
    assertBounded(1000, megabyte, Tensor::copy);
    assertBounded(
        1000,
        megabyte,
        original -> {
          try (Tensor copy = original.copy()) {
            copy.floats();
          }
        });
  }

  @Test
  void forgottenModelsAndGraphsTakeBoundedMemory() throws IOException {
    Tensor weights = Fixtures.noise(1024, 1024);
    assertBounded(200, weights, w -> Fixtures.modelOf(2, x -> Ops.matmul(x, w)));
    assertBounded(
        200,
        weights,
        w -> Ops.matmul(new GraphBuilder().input("x", DataType.FLOAT32, -1, 1024), w));
  }

  /** These are too small for their bytes to cause a collection. */
  @Test
  void forgottenModelsKeepFewFilesOpen() throws IOException {
    Fixtures.digits().close();
    long before = openFiles();
    for (int i = 0; i < 300; i++) {
      Fixtures.digits();
      assertTrue(openFiles() - before < 150, openFiles() + " files are open after " + i);
    }
  }

  @Test
  void forgottenOcrsTakeBoundedMemory() throws IOException {
    Path toy = Path.of(System.getProperty("skiff.toy"));
    Pixels blank = new Pixels(new byte[960 * 960], 960, 960, PixelFormat.GRAY);
    assertBounded(100, blank, page -> Ocr.load(toy.resolve("det"), toy.resolve("rec")).read(page));
  }

  @Test
  void forgottenScopesTakeBoundedMemory() throws IOException {
    Tensor megabyte = Fixtures.noise(1 << 18);
    Operator exp = new Operator(new OpDesc("exp").input("x", "x").output("out", "y"));
    Scope shared = new Scope();
    shared.set("x", megabyte);
    assertBounded(1000, shared, parent -> exp.run(parent.newChild()));
    assertBounded(
        1000,
        megabyte,
        original -> {
          TensorScope.open();
          original.copy();
        });
  }

  @Test
  void forgottenWrappersTakeBoundedMemory() throws IOException {
    assertBounded(
        1000, 1 << 20, size -> Tensor.wrap(DataType.UINT8, ByteBuffer.allocateDirect(size), size));
  }

  @Test
  void closedObjectsCauseNoCollections() {
    Runnable useAndClose =
        () -> {
          try (Model model = Fixtures.digits();
              Tensor large = Tensor.allocate(DataType.UINT8, 100 * MB)) {
            assertEquals(100 * MB + 1, large.size() + model.inputs().size());
          }
        };
    useAndClose.run();
    // The serial collector lists its full collections last.
    GarbageCollectorMXBean full = ManagementFactory.getGarbageCollectorMXBeans().get(1);
    long collections = full.getCollectionCount();
    for (int i = 0; i < 50; i++) {
      useAndClose.run();
    }
    assertEquals(collections, full.getCollectionCount());
  }

  @Test
  void loadingAndClosingReturnsToTheStart() throws IOException {
    Model bystander = Fixtures.digits();
    Tensor images = Fixtures.images();
    Tensor weights = Fixtures.noise(8, 4096);
    long before = 0;
    for (int round = -100; round < 200; round++) {
      if (round == 0) {
        bystander.releaseIdleMemory();
        before = residentBytes();
      }
      try (Model loaded = Fixtures.digits();
          Model built = Fixtures.modelOf(4, x -> Ops.matmul(x, weights))) {
        loaded.run(images).close();
        built.run(images).close();
      }
    }
    bystander.releaseIdleMemory();
    assertGrewLessThan(2 * MB, before);
  }

  @Test
  void smallerShapesAddUnderFivePercent() throws IOException {
    Model model = convolutions();
    Tensor largest = Fixtures.noise(1, 3, 192, 192);
    FloatBuffer pixels = largest.floats();
    model.run(largest).close();
    long before = residentBytes();
    Random random = new Random(0);
    for (int i = 0; i < 2000; i++) {
      int height = 1 + random.nextInt(192);
      int width = 1 + random.nextInt(192);
      try (Tensor image = Tensor.of(pixels.limit(3 * height * width), 1, 3, height, width)) {
        model.run(image).close();
      }
    }
    assertGrewLessThan(before / 20, before);
  }

  @Test
  void idleMemoryIsGivenBack() throws IOException {
    Model model = convolutions();
    Tensor image = Fixtures.noise(1, 3, 1024, 1024); // The first layer's output takes 64 MB.
    model.run(image).close();
    long before = residentBytes();
    model.releaseIdleMemory();
    assertGrewLessThan(-60 * MB, before);
  }

  @Test
  void asyncRunsThatNobodyWantsFreeEverything() throws InterruptedException {
    // With one op, a run that has started is past its last look at the cancellation.
    Model model = Fixtures.squarings(1);
    long before = Native.bytesHeld();
    ExecutorService executor = Executors.newSingleThreadExecutor();
    RunOptions options = new RunOptions().executor(executor);
    try (Tensor x = Tensor.allocate(DataType.FLOAT32, 2048, 2048)) {
      CompletableFuture<Outputs> started = model.runAsync(List.of(x), options);
      model.runAsync(List.of(x), options).cancel(true);
      Thread.sleep(30);
      if (!started.cancel(true)) {
        started.join().close();
      }
      executor.shutdown();
      assertThrows(RejectedExecutionException.class, () -> model.runAsync(List.of(x), options));
    }
    assertTrue(executor.awaitTermination(1, TimeUnit.MINUTES));
    model.releaseIdleMemory();
    assertEquals(before, Native.bytesHeld());
  }

  /** The softmax needs the whole of the first layer's output at once. */
  private static Model convolutions() {
    Ops.Conv2dOptions same = new Ops.Conv2dOptions().paddings(1, 1);
    return Fixtures.modelOf(
        4,
        x ->
            Ops.conv2d(
                Ops.softmax(Ops.conv2d(x, Fixtures.noise(16, 3, 3, 3), same)),
                Fixtures.noise(1, 16, 1, 1)));
  }

  /** Asserts that the peak stays far below the gigabyte that is forgotten. */
  private static <T> void assertBounded(int count, T original, Consumer<T> forget)
      throws IOException {
    long before = residentBytes();
    for (int i = 0; i < count; i++) {
      forget.accept(original);
    }
    long growth = 1024 * status("VmHWM") - before;
    assertTrue(growth < 256 * MB, "the peak grew by " + growth + " bytes");
  }

  private static void assertGrewLessThan(long bytes, long before) throws IOException {
    long growth = residentBytes() - before;
    assertTrue(growth < bytes, "resident memory grew by " + growth + " from " + before + " bytes");
  }

  private static long openFiles() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.count();
    }
  }

  private static long residentBytes() throws IOException {
    return 1024 * status("VmRSS");
  }

  private static long status(String field) throws IOException {
    String text = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(text.substring(text.indexOf(field + ":")).split("\\s+")[1]);
  }
}
