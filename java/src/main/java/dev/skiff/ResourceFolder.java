package dev.skiff;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Comparator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * A folder on the class path, as files that a model can be loaded from. One that lies in a jar is
 * unpacked into a private temporary folder, until this is closed.
 */
public final class ResourceFolder implements AutoCloseable {
  private final Path path;
  private final boolean temporary;

  private ResourceFolder(Path path, boolean temporary) {
    this.path = path;
    this.temporary = temporary;
  }

  /**
   * Finds the folder as {@link Class#getResource} does.
   *
   * @throws FileNotFoundException if there is none
   */
  public static ResourceFolder open(Class<?> owner, String name) throws IOException {
    URL url = owner.getResource(name);
    if (url == null) {
      throw new FileNotFoundException("the class path has no folder '" + name + "'");
    }
    return at(url);
  }

  static ResourceFolder at(URL url) throws IOException {
    if (url.getProtocol().equals("file")) {
      try {
        return new ResourceFolder(Paths.get(url.toURI()), false);
      } catch (URISyntaxException malformed) {
        throw new IOException(malformed);
      }
    }
    URLConnection connection = url.openConnection();
    if (!(connection instanceof JarURLConnection)) {
      throw new IOException(url + " is neither a folder nor in a jar");
    }
    ResourceFolder folder = new ResourceFolder(Files.createTempDirectory("skiff-"), true);
    try {
      folder.unpack((JarURLConnection) connection);
    } catch (IOException | RuntimeException failure) {
      folder.close();
      throw failure;
    }
    return folder;
  }

  /** The folder. */
  public Path path() {
    return path;
  }

  /** Deletes what was unpacked. An {@link Ocr} or a {@link Detector} no longer needs it. */
  @Override
  public void close() throws IOException {
    if (!temporary || !Files.exists(path)) {
      return;
    }
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toArray(Path[]::new)) {
        Files.delete(file);
      }
    }
  }

  private void unpack(JarURLConnection connection) throws IOException {
    // A cached jar is shared, and so could not be closed.
    connection.setUseCaches(false);
    String prefix = connection.getEntryName().replaceFirst("/?$", "/");
    try (JarFile jar = connection.getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.isDirectory() || !entry.getName().startsWith(prefix)) {
          continue;
        }
        Path file = path.resolve(entry.getName().substring(prefix.length())).normalize();
        if (!file.startsWith(path.normalize())) {
          throw new IOException("the jar's entry '" + entry + "' leads out of its folder");
        }
        Files.createDirectories(file.getParent());
        try (InputStream contents = jar.getInputStream(entry)) {
          Files.copy(contents, file);
        }
      }
    }
  }
}
