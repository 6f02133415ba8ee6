package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the models that tests/tasks/toys.h describes. */
class TasksTest {
  private static final Path TOYS = Path.of(System.getProperty("skiff.toy"), "tasks");
  private static final Path PHOTO = TOYS.resolve("photo.bmp");

  @Test
  void detectsInEveryKindOfSource() throws IOException {
    try (Detector detector = Detector.load(TOYS.resolve("detector"))) {
      List<Detection> objects = detector.detect(PHOTO);
      Detection blue = objects.get(0);
      assertEquals("蓝", blue.label());
      assertArrayEquals(
          new double[] {0.875, 144, 24, 168, 48},
          new double[] {blue.score(), blue.left(), blue.top(), blue.right(), blue.bottom()});
      assertEquals(objects, detector.detect(Files.readAllBytes(PHOTO)));
      assertEquals(objects, detector.detect(ImageIO.read(PHOTO.toFile())));
      assertTrue(
          IntStream.range(0, 16).parallel().allMatch(i -> objects.equals(detector.detect(PHOTO))));
    }
    assertFails(SkiffException.class, () -> Classifier.load(TOYS.resolve("detector")), "Detector");
  }

  @Test
  void readsStreamsAndWorksInTheBackground() throws Exception {
    List<Runnable> queued = new ArrayList<>();
    RunOptions later = new RunOptions().executor(queued::add);
    List<Detection> objects;
    CompletableFuture<List<Detection>> outliving;
    try (Detector detector = Detector.load(TOYS.resolve("detector"));
        InputStream file = Files.newInputStream(PHOTO)) {
      objects = detector.detect(file);
      assertEquals(2, objects.size());
      assertEquals(objects, detector.detectAsync(Files.readAllBytes(PHOTO)).get());
      assertFails(ExecutionException.class, detector.detectAsync(new byte[0])::get, "empty");
      outliving = detector.detectAsync(PHOTO, later);
    }
    queued.forEach(Runnable::run);
    assertEquals(objects, outliving.get());
  }

  @Test
  void anInterruptStopsACall() throws Exception {
    TaskOptions slow = new TaskOptions().transform(new TransformOptions().width(1500).height(1500));
    try (Detector detector = Detector.load(TOYS.resolve("detector"), slow)) {
      CountDownLatch started = new CountDownLatch(1);
      FutureTask<Boolean> task =
          new FutureTask<>(
              () -> {
                assertFails(
                    SkiffException.Cancelled.class,
                    () -> {
                      for (int i = 0; i < 100; i++) {
                        detector.detect(PHOTO);
                        started.countDown();
                      }
                    });
                return Thread.interrupted() && detector.detect(PHOTO).size() == 2;
              });
      Thread caller = new Thread(task);
      caller.start();
      started.await();
      caller.interrupt();
      assertTrue(task.get());
    }
  }

  @Test
  void loadsAModelFromAJar(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("my models.jar");
    String owner = Fixtures.class.getName();
    try (JarOutputStream entries = new JarOutputStream(Files.newOutputStream(jar));
        DirectoryStream<Path> files = Files.newDirectoryStream(TOYS.resolve("detector"));
        InputStream code = Fixtures.class.getResourceAsStream("Fixtures.class")) {
      entries.putNextEntry(new JarEntry(owner.replace('.', '/') + ".class"));
      Streams.copy(code, entries);
      for (String name : List.of("models/", "bad/", "bad/../outside")) {
        entries.putNextEntry(new JarEntry(name));
      }
      for (Path file : files) {
        entries.putNextEntry(new JarEntry("models/detector/" + file.getFileName()));
        Files.copy(file, entries);
      }
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      Class<?> inJar = loader.loadClass(owner);
      ResourceFolder models = ResourceFolder.open(inJar, "/models");
      try (Detector detector = Detector.load(models.path().resolve("detector"))) {
        models.close();
        assertFalse(Files.exists(models.path()));
        assertEquals(2, detector.detect(PHOTO).size());
      }
      assertFails(IOException.class, () -> ResourceFolder.open(inJar, "/bad"), "leads out");
      assertFails(IOException.class, () -> ResourceFolder.open(inJar, "/none"), "/none");
    }
    ResourceFolder classes = ResourceFolder.open(Fixtures.class, "");
    classes.close();
    assertTrue(Files.isDirectory(classes.path()));
  }

  @Test
  void classifiesWithOptions() {
    TaskOptions options =
        new TaskOptions().labels("a", "b", "c").topK(1).transform(new TransformOptions().bgr(true));
    try (Classifier classifier = Classifier.load(TOYS.resolve("classifier"), options)) {
      List<Classification> classes = classifier.classify(PHOTO);
      assertEquals(1, classes.size());
      assertEquals("c", classes.get(0).label());
    }
  }

  @Test
  void segmentsAndTransforms() {
    TransformOptions options =
        new TransformOptions().width(2).height(1).interpolation(Interpolation.NEAREST).mean(0.25);
    try (Segmenter segmenter = Segmenter.load(TOYS.resolve("segmenter"));
        Tensor mask = segmenter.segment(PHOTO);
        Transform transform = Transform.create(options);
        Tensor input = transform.apply(PHOTO)) {
      assertArrayEquals(new long[] {96, 192}, mask.shape());
      assertEquals(3, mask.toIntArray()[30 * 192 + 150]);
      assertArrayEquals(new long[] {1, 3, 1, 2}, input.shape());
      assertEquals(0.75, input.toFloatArray()[0], 1e-6);
    }
  }
}
