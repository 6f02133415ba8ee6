package dev.skiff;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Unpacks this platform's libraries from the class path into CACHE/skiff-USER/DIGEST.
 *
 * <p>The jar's index has the digest of all the libraries on its first line, and "SIZE NAME" on each
 * other. A file appears whole, by a rename, so processes that race need no lock, and one that is
 * missing or cut short is simply written again. The optional jars, for CUDA and PDF, each have an
 * index of their own.
 */
final class NativesJar {
  static final String ARTIFACT = "dev.skiff:skiff-natives-" + Platform.CURRENT;
  static final String RESOURCES = "dev/skiff/natives/" + Platform.CURRENT + "/";

  private static final String INDEX = "index";
  private static final List<String> OPTIONAL_INDEXES = Lists.of("cuda-index", "pdf-index");

  private final Map<String, Long> sizes = new LinkedHashMap<>();
  private final Path folder;

  /** Each copy has a folder of its own, since PDFium cannot be shared between two of them. */
  NativesJar(Path cache, int copy) throws IOException {
    StringBuilder name = new StringBuilder(readIndex(INDEX));
    for (String index : OPTIONAL_INDEXES) {
      if (loader().getResource(RESOURCES + index) != null) {
        name.append('-').append(readIndex(index));
      }
    }
    name.append(copy == 0 ? "" : "." + copy);
    folder =
        Files.createDirectories(PrivateFolder.in(cache.toAbsolutePath()).resolve(name.toString()));
  }

  static boolean isPresent() {
    return loader().getResource(RESOURCES + INDEX) != null;
  }

  /** Returns the folder that has them. */
  Path unpackAll() throws IOException {
    for (String library : sizes.keySet()) {
      unpack(library);
    }
    return folder;
  }

  private void unpack(String library) throws IOException {
    Path file = folder.resolve(library);
    if (holds(file, library)) {
      return;
    }
    Path partial = Files.createTempFile(folder, library, ".partial");
    try {
      try (InputStream from = open(library);
          OutputStream to = Files.newOutputStream(partial)) {
        Streams.copy(from, to);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      // Windows refuses to replace the file once a quicker process has loaded it.
      if (!holds(file, library)) {
        throw failure;
      }
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private boolean holds(Path file, String library) {
    return file.toFile().length() == sizes.get(library);
  }

  /** Notes the libraries that an index lists, and returns their digest. */
  private String readIndex(String name) throws IOException {
    String[] lines;
    try (InputStream index = open(name)) {
      lines = new String(Streams.readAll(index), UTF_8).split("\n");
    }
    for (int i = 1; i < lines.length; i++) {
      String[] sizeAndName = lines[i].split(" ", 2);
      sizes.put(sizeAndName[1], Long.valueOf(sizeAndName[0]));
    }
    return lines[0];
  }

  private static InputStream open(String name) throws IOException {
    InputStream stream = loader().getResourceAsStream(RESOURCES + name);
    if (stream == null) {
      throw new FileNotFoundException(ARTIFACT + " lacks " + name);
    }
    return stream;
  }

  /** A class in a module would look only in its own jar. */
  static ClassLoader loader() {
    ClassLoader own = NativesJar.class.getClassLoader();
    return own != null ? own : ClassLoader.getSystemClassLoader();
  }
}
