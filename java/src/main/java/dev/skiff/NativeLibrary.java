package dev.skiff;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds and loads the native library. */
final class NativeLibrary {
  private static final String NAME = "skiff_java";
  private static final String FILE_NAME = System.mapLibraryName(NAME);
  private static final String LIBRARY_PROPERTY = "skiff.library.path";
  private static final String CACHE_PROPERTY = "skiff.cache.path";

  private static volatile boolean loaded;

  /** One way to load the library. */
  private interface Attempt {
    void run() throws IOException;
  }

  private final List<String> failures = new ArrayList<>();

  private NativeLibrary() {}

  /**
   * Loads the library, unless that has been done.
   *
   * @throws UnsatisfiedLinkError with what went wrong in each place
   */
  static void require() {
    if (!loaded) {
      load();
    }
  }

  private static synchronized void load() {
    if (loaded) {
      return;
    }
    NativeLibrary search = new NativeLibrary();
    if (!search.tryEveryPlace()) {
      throw new UnsatisfiedLinkError(
          String.format(
              "cannot load Skiff's native library. The system property %s can name a writable folder"
                  + " without noexec to unpack it in, or %s a folder that holds it. Tried:%n  %s",
              CACHE_PROPERTY,
              LIBRARY_PROPERTY,
              String.join(System.lineSeparator() + "  ", search.failures)));
    }
    loaded = true;
  }

  private boolean tryEveryPlace() {
    String chosen = System.getProperty(LIBRARY_PROPERTY);
    if (chosen != null) {
      return tryFolder(new File(chosen));
    }
    return tryNativesJar()
        || folderOfJar().map(this::tryFolder).orElse(false)
        || tryPlace("java.library.path", () -> System.loadLibrary(NAME));
  }

  private boolean tryFolder(File folder) {
    String file = new File(folder, FILE_NAME).getAbsolutePath();
    return tryPlace(file, () -> System.load(file));
  }

  private boolean tryNativesJar() {
    if (!NativesJar.isPresent()) {
      failures.add(
          Platform.RELEASED.contains(Platform.CURRENT)
              ? "the class path: it lacks " + NativesJar.ARTIFACT
              : String.format(
                  "the class path: Skiff has no native library for %s, only for %s",
                  Platform.CURRENT, String.join(", ", Platform.RELEASED)));
      return false;
    }
    for (String cache : caches()) {
      if (tryPlace("unpacking in " + cache, () -> loadUnpacked(Paths.get(cache)))) {
        return true;
      }
    }
    return false;
  }

  private boolean tryPlace(String place, Attempt attempt) {
    try {
      attempt.run();
    } catch (IOException | UnsatisfiedLinkError | RuntimeException failure) {
      failures.add(place + ": " + failure);
      return false;
    }
    // A library cannot be unloaded, so a wrong one ends the search.
    String version = Wire.toText(NativeJNI.libraryVersion());
    if (!version.equals(Native.VERSION)) {
      throw new UnsatisfiedLinkError(
          String.format(
              "Skiff's classes are version %s, but the native library is version %s (%s)",
              Native.VERSION, version, place));
    }
    return true;
  }

  /** The JVM binds a file to one class loader, so each loader takes the first copy that is free. */
  private static void loadUnpacked(Path cache) throws IOException {
    for (int copy = 0; ; copy++) {
      try {
        System.load(new NativesJar(cache, copy).unpackAll().resolve(FILE_NAME).toString());
        return;
      } catch (UnsatisfiedLinkError error) {
        if (!error.toString().toLowerCase(Locale.ROOT).contains("in another classloader")) {
          throw error;
        }
      }
    }
  }

  private static List<String> caches() {
    String chosen = System.getProperty(CACHE_PROPERTY);
    if (chosen != null) {
      return Lists.of(chosen);
    }
    String temporary = System.getProperty("java.io.tmpdir");
    File home = new File(System.getProperty("user.home")); // "?" for a user who has none.
    return home.isAbsolute()
        ? Lists.of(temporary, new File(home, ".cache").getPath())
        : Lists.of(temporary);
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
}
