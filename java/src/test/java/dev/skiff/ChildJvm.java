package dev.skiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A JVM of its own, for what concerns a whole process. It runs under -Xcheck:jni. */
final class ChildJvm {
  private final List<String> launcher = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private String classPath = System.getProperty("java.class.path");
  private Process process;
  private Path output;

  ChildJvm() {
    // A heap that is resident from the start and one compiler keep the JVM's own memory steady.
    options(
        "-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    options("-Xcheck:jni", "-Dskiff.demo=" + Fixtures.DEMO);
    options("-Dskiff.toy=" + System.getProperty("skiff.toy"));
  }

  /** A command that prepares the process, and then runs its remaining arguments. */
  ChildJvm launcher(List<String> command) {
    launcher.addAll(command);
    return this;
  }

  ChildJvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  ChildJvm environment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  ChildJvm classPath(String classPath) {
    this.classPath = classPath;
    return this;
  }

  ChildJvm start(Class<?> main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(List.of(arguments));
    output = Files.createTempFile("skiff-test", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // The JVM would announce it.
    builder.environment().putAll(environment);
    process = builder.start();
    return this;
  }

  /** Asserts that the JVM ends with success, and returns all that it printed. */
  String output() throws IOException, InterruptedException {
    try {
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      String printed = Files.readString(output);
      assertTrue(ended, "the JVM did not end:\n" + printed);
      assertEquals(0, process.exitValue(), printed);
      return printed;
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }

  void assertSilentSuccess() throws IOException, InterruptedException {
    assertEquals("", output());
  }
}
