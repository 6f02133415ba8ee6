package dev.skiff.spark;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The bytes of some files, and what is loaded from them. Spark keeps one copy of a broadcast value
 * in each executor, so that is loaded once there, and collected along with the value.
 *
 * @param <T> what is loaded
 */
final class Parcel<T> implements Serializable {
  /** Loads from the folder that the files have been written to. */
  interface Loader<T> extends Function<Path, T>, Serializable {}

  /** Gathers files, each under a name of its own. */
  static final class Contents {
    private final TreeMap<String, Path> files = new TreeMap<>();

    /** Equal for contents with the same files, none of which has changed. */
    List<Object> stamps() {
      List<Object> stamps = new ArrayList<>();
      files.forEach(
          (name, path) -> {
            File file = path.toAbsolutePath().toFile();
            stamps.add(Arrays.asList(name, file, file.length(), file.lastModified()));
          });
      return stamps;
    }

    /** Returns the file's path within the parcel. */
    String addFile(String name, Path file) {
      files.put(name, file);
      return name;
    }

    /**
     * Adds a model's folder, or else the files beside it that it may need. Returns the model's path
     * within the parcel.
     */
    String addModel(String name, Path model) {
      if (Files.isDirectory(model)) {
        addFolder(name, model, file -> true);
        return name;
      }
      String own = model.getFileName().toString();
      String stem = own.split("\\.", 2)[0] + ".";
      // The weights of the oldest models may have any names.
      addFolder(
          name,
          model.toAbsolutePath().getParent(),
          file ->
              own.equals("__model__")
                  || file.startsWith(stem)
                  || file.matches("inference\\.yml|.*(dict|keys).*\\.txt"));
      return name + "/" + own;
    }

    private void addFolder(String name, Path folder, Predicate<String> isWanted) {
      if (!Files.isDirectory(folder)) {
        return; // Loading reports it.
      }
      try (Stream<Path> paths = Files.walk(folder, 1, FileVisitOption.FOLLOW_LINKS)) {
        paths
            .filter(
                path -> Files.isRegularFile(path) && isWanted.test(path.getFileName().toString()))
            .forEach(path -> addFile(name + "/" + path.getFileName(), path));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private static final long serialVersionUID = 1;

  private final TreeMap<String, byte[]> files = new TreeMap<>();
  private final Loader<T> loader;
  private transient T loaded;

  Parcel(Contents contents, Loader<T> loader) {
    try {
      for (Map.Entry<String, Path> file : contents.files.entrySet()) {
        files.put(file.getKey(), Files.readAllBytes(file.getValue()));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    this.loader = loader;
  }

  synchronized T get() throws IOException {
    if (loaded == null) {
      Path folder = Files.createTempDirectory("skiff-spark");
      try {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
          Files.createDirectories(folder.resolve(file.getKey()).getParent());
          Files.write(folder.resolve(file.getKey()), file.getValue());
        }
        loaded = loader.apply(folder);
      } finally {
        try (Stream<Path> paths = Files.walk(folder)) {
          paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
      }
    }
    return loaded;
  }
}
