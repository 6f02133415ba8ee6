package dev.skiff;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds and loads the JNI library, which in turn finds libskiff beside itself. */
final class NativeLibrary {
  private static final String NAME = "skiff_java";
  private static final String FOLDER_PROPERTY = "skiff.library.path";

  /**
   * Loads from the folder that {@link #FOLDER_PROPERTY} names, if it is set. Otherwise looks beside
   * Skiff's jar, and then on {@code java.library.path}.
   *
   * @throws UnsatisfiedLinkError with what went wrong in each place
   */
  static void load() {
    List<String> failures = new ArrayList<>();
    for (Runnable attempt : attempts()) {
      try {
        attempt.run();
        return;
      } catch (UnsatisfiedLinkError error) {
        failures.add(error.getMessage());
      }
    }
    throw new UnsatisfiedLinkError(
        String.format(
            "cannot load Skiff's native library; the property %s can name its folder.%n  %s",
            FOLDER_PROPERTY, String.join(System.lineSeparator() + "  ", failures)));
  }

  private static List<Runnable> attempts() {
    String chosen = System.getProperty(FOLDER_PROPERTY);
    if (chosen != null) {
      return List.of(() -> loadFrom(new File(chosen)));
    }
    List<Runnable> attempts = new ArrayList<>();
    folderOfJar().ifPresent(folder -> attempts.add(() -> loadFrom(folder)));
    attempts.add(() -> System.loadLibrary(NAME));
    return attempts;
  }

  private static void loadFrom(File folder) {
    System.load(new File(folder, System.mapLibraryName(NAME)).getAbsolutePath());
  }

  private static Optional<File> folderOfJar() {
    CodeSource source = NativeLibrary.class.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(new File(location.toURI()).getParentFile());
    } catch (URISyntaxException | IllegalArgumentException notALocalFile) {
      return Optional.empty();
    }
  }

  private NativeLibrary() {}
}
