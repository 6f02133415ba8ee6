package dev.skiff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names by which the natives jars go: the system, "musl" if it has that, and the processor. */
final class Platform {
  /** Those that dev.skiff:skiff depends on. */
  static final List<String> RELEASED =
      Lists.of("linux-x86_64", "linux-musl-x86_64", "linux-aarch64", "windows-x86_64");

  static final String CURRENT =
      nameOf(System.getProperty("os.name"), System.getProperty("os.arch"), runsOnMusl());

  static String nameOf(String osName, String osArch, boolean isMusl) {
    String system = osName.split(" ")[0].toLowerCase(Locale.ROOT).replaceAll("^mac$", "macos");
    String processor = osArch.replace("amd64", "x86_64").replace("arm64", "aarch64");
    return system + (isMusl ? "-musl-" : "-") + processor;
  }

  /** A machine may have both C libraries, so this asks which one the JVM has loaded. */
  private static boolean runsOnMusl() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return false;
    }
    try (Stream<String> maps = Files.lines(Paths.get("/proc/self/maps"), ISO_8859_1)) {
      return maps.anyMatch(line -> line.matches(".*(/ld-musl-[^/]*|-musl/libc\\.so)"));
    } catch (IOException | SecurityException hidden) {
      return false;
    }
  }

  private Platform() {}
}
