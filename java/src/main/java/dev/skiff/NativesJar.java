package dev.skiff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Unpacks this platform's libraries from the class path into CACHE/skiff-UID/DIGEST.
 *
 * <p>The jar's index has the digest of all the libraries on its first line, and "SIZE NAME" on each
 * other. A file appears whole, by a rename, so processes that race need no lock, and one that is
 * missing or cut short is simply written again. The CUDA jar, if there is one, has an index of its
 * own.
 */
final class NativesJar {
  private static final String PLATFORM = platform();
  static final String ARTIFACT = "dev.skiff:skiff-natives-" + PLATFORM;
  static final String RESOURCES = "dev/skiff/natives/" + PLATFORM + "/";

  private static final String INDEX = "index";
  private static final String CUDA_INDEX = "cuda-index";
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Map<String, Long> sizes = new LinkedHashMap<>();
  private final Path folder;

  NativesJar(Path cache) throws IOException {
    String digest = readIndex(INDEX);
    if (loader().getResource(RESOURCES + CUDA_INDEX) != null) {
      digest += "-" + readIndex(CUDA_INDEX);
    }
    folder = Files.createDirectories(privateFolderIn(cache.toAbsolutePath()).resolve(digest));
  }

  static boolean isPresent() {
    return loader().getResource(RESOURCES + INDEX) != null;
  }

  void unpackAll() throws IOException {
    for (String library : sizes.keySet()) {
      unpack(library, library);
    }
  }

  /** Returns the file {@code name}, which holds {@code library}. */
  Path unpack(String library, String name) throws IOException {
    Path file = folder.resolve(name);
    if (file.toFile().length() == sizes.get(library)) {
      return file;
    }
    Path partial = Files.createTempFile(folder, name, ".partial");
    try {
      try (InputStream from = open(library);
          OutputStream to = Files.newOutputStream(partial)) {
        from.transferTo(to);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
    return file;
  }

  /** Notes the libraries that an index lists, and returns their digest. */
  private String readIndex(String name) throws IOException {
    String[] lines;
    try (InputStream index = open(name)) {
      lines = new String(index.readAllBytes(), UTF_8).split("\n");
    }
    for (int i = 1; i < lines.length; i++) {
      String[] sizeAndName = lines[i].split(" ", 2);
      sizes.put(sizeAndName[1], Long.valueOf(sizeAndName[0]));
    }
    return lines[0];
  }

  /** Code is loaded from this folder, so one that another user made or can enter is refused. */
  private static Path privateFolderIn(Path cache) throws IOException {
    if (!Files.isDirectory(cache)) {
      Files.createDirectories(cache);
    }
    Object user = ownerOfNewFilesIn(cache);
    Path folder = cache.resolve("skiff-" + user);
    try {
      return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    } catch (FileAlreadyExistsException exists) {
      PosixFileAttributes found =
          Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
      if (found.isDirectory()
          && found.permissions().equals(PRIVATE)
          && ownerOf(folder).equals(user)) {
        return folder;
      }
      throw new IOException(folder + " is not a folder private to this user", exists);
    }
  }

  /** Java has no call for the user's number, and a container's user may have no name. */
  private static Object ownerOfNewFilesIn(Path folder) throws IOException {
    Path probe = Files.createTempFile(folder, "skiff", ".probe");
    try {
      return ownerOf(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static Object ownerOf(Path path) throws IOException {
    return Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS);
  }

  private static InputStream open(String name) throws IOException {
    InputStream stream = loader().getResourceAsStream(RESOURCES + name);
    if (stream == null) {
      throw new FileNotFoundException(ARTIFACT + " lacks " + name);
    }
    return stream;
  }

  /** A class in a module would look only in its own jar. */
  private static ClassLoader loader() {
    ClassLoader own = NativesJar.class.getClassLoader();
    return own != null ? own : ClassLoader.getSystemClassLoader();
  }

  /** Such as "linux-x86_64", in the words of uname. */
  private static String platform() {
    String system = System.getProperty("os.name").split(" ")[0].toLowerCase(Locale.ROOT);
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }
}
