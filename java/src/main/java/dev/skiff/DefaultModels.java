package dev.skiff;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** The detector and the recogniser in the artifact skiff-models-ocr. */
final class DefaultModels {
  private static final String FOLDER = "dev/skiff/models/ocr";

  /** Returns what {@code load} makes of the two folders, which last only until it returns. */
  static <T> T supply(BiFunction<Path, Path, T> load) {
    URL url = NativesJar.loader().getResource(FOLDER);
    if (url == null) {
      throw new SkiffException.NotFound(
          "the class path has no models: add the dependency dev.skiff:skiff-models-ocr:"
              + Native.VERSION
              + ", or give the paths of a detector and a recogniser");
    }
    try (ResourceFolder folder = ResourceFolder.at(url)) {
      return load.apply(folder.path().resolve("det"), folder.path().resolve("rec"));
    } catch (IOException failure) {
      throw new SkiffException.FileAccess("cannot unpack the models of " + url + ": " + failure);
    }
  }

  private DefaultModels() {}
}
