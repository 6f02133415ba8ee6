package dev.skiff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts JVMs that have Skiff's jar and a natives jar, as a user's do. */
final class NativeLibraryTest {
  private static final Path BUILT_JAR = Path.of(System.getProperty("skiff.jar"));
  private static final List<String> LIBRARIES = List.of("libskiff_java.so");

  @TempDir private static Path jars;
  @TempDir private Path temp;
  @TempDir private Path home;

  /** Prints the folder of the library that is mapped, or else why two attempts failed. */
  static final class Load {
    public static void main(String[] args) throws IOException {
      for (int attempt = 0; attempt < 2; attempt++) {
        try (Tensor one = Tensor.of(new float[] {1})) {
          Ops.relu(one).close();
          String maps = Files.readString(Path.of("/proc/self/maps"));
          String upToName = maps.substring(0, maps.indexOf("/libskiff_java.so"));
          System.out.print(upToName.substring(upToName.lastIndexOf(" /") + 1));
          return;
        } catch (UnsatisfiedLinkError error) {
          System.out.println(error.getMessage());
        }
      }
    }
  }

  /** Uses Skiff in three class loaders at once. Each must get exceptions of its own classes. */
  static final class LoadThrice {
    public static void main(String[] args) throws Exception {
      URL[] urls = {Path.of(args[0]).toUri().toURL(), Path.of(args[1]).toUri().toURL()};
      List<ClassLoader> loaders = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        loaders.add(new URLClassLoader(urls, ClassLoader.getPlatformClassLoader()));
      }
      loaders.parallelStream().map(LoadThrice::use).forEachOrdered(System.out::println);
    }

    private static String use(ClassLoader loader) {
      try {
        Method of = loader.loadClass("dev.skiff.Tensor").getMethod("of", int[].class, long[].class);
        Object tensor = of.invoke(null, new int[] {7}, new long[0]);
        try {
          return "no failure from " + of.invoke(null, new int[1], new long[] {-1, -1});
        } catch (InvocationTargetException failure) {
          return tensor + " " + (failure.getCause().getClass().getClassLoader() == loader);
        }
      } catch (ReflectiveOperationException failure) {
        throw new AssertionError(failure);
      }
    }
  }

  @BeforeAll
  static void makeJars() throws IOException {
    Files.copy(BUILT_JAR, jars.resolve("skiff.jar")); // Away from the libraries beside it.
    String folder = NativesJar.RESOURCES;
    StringBuilder index = new StringBuilder("digest\n");
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(jars.resolve("natives.jar")))) {
      jar.setLevel(0);
      for (String name : LIBRARIES) {
        jar.putNextEntry(new JarEntry(folder + name));
        index.append(Files.copy(BUILT_JAR.resolveSibling(name), jar) + " " + name + "\n");
      }
      jar.putNextEntry(new JarEntry(folder + "index"));
      jar.write(index.toString().getBytes(ISO_8859_1));
    }
  }

  @Test
  void jvmsThatStartAtOnceShareOnePrivateCopy() throws Exception {
    List<ChildJvm> jvms = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      jvms.add(user().start(Load.class));
    }
    Path folder = unpackedIn(temp);
    for (ChildJvm jvm : jvms) {
      assertEquals(folder.toString(), jvm.output());
    }
    try (Stream<Path> all = Files.walk(temp)) {
      assertEquals(
          LIBRARIES,
          all.filter(Files::isRegularFile)
              .map(file -> file.toFile().getName())
              .sorted()
              .collect(Collectors.toList()));
    }
    assertEquals(
        "rwx------",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.getParent())));
  }

  @Test
  void aLaterJvmRewritesOnlyWhatIsDamaged() throws Exception {
    Path folder = Path.of(user().start(Load.class).output());
    Object inode = Files.getAttribute(folder.resolve("libskiff_java.so"), "unix:ino");
    assertEquals(folder.toString(), user().start(Load.class).output());
    assertEquals(inode, Files.getAttribute(folder.resolve("libskiff_java.so"), "unix:ino"));
    Files.writeString(folder.resolve("libskiff_java.so"), "cut short");
    assertEquals(folder.toString(), user().start(Load.class).output());
  }

  @Test
  void severalClassLoadersAllWork() throws Exception {
    String output =
        user().start(LoadThrice.class, jars + "/skiff.jar", jars + "/natives.jar").output();
    assertEquals("int32[] 7 true\n".repeat(3), output);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ro", "noexec"})
  void anUnusableTempFolderIsPassedOver(String mountOption) throws Exception {
    String mount = "mount -t tmpfs -o " + mountOption + " tmpfs \"$0\"";
    Process probe =
        new ProcessBuilder("env", "unshare", "-rm", "sh", "-c", mount, temp.toString()).start();
    assumeTrue(probe.waitFor() == 0, "this machine gives no process mounts of its own");
    List<String> launcher =
        List.of("unshare", "-rm", "sh", "-c", mount + " && exec \"$@\"", temp.toString());

    String output = user().launcher(launcher).start(Load.class).output();
    assertTrue(output.startsWith(home.resolve(".cache/skiff-").toString()), output);
    assertFailsTwice(
        user().launcher(launcher).options("-Duser.home=" + temp),
        "skiff.cache.path",
        temp + ": ",
        temp + "/.cache: ");
  }

  @Test
  void aFolderThatOthersCanWriteIsPassedOver() throws Exception {
    Path open = Files.createDirectory(unpackedIn(temp).getParent());
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertEquals(unpackedIn(home.resolve(".cache")).toString(), user().start(Load.class).output());
    assertFailsTwice(
        user().options("-Dskiff.cache.path=" + temp), open + " is not a folder private");
  }

  @Test
  void aFailureListsEachPlaceAndItsCause() throws Exception {
    assertFailsTwice(
        userOf("skiff.jar").options("-Djava.library.path=" + home),
        "lacks dev.skiff:skiff-natives-linux-",
        jars + "/libskiff_java.so: ",
        "java.library.path: " + home);
    Files.writeString(home.resolve("libskiff_java.so"), "");
    assertFailsTwice(
        user().options("-Dskiff.library.path=" + home, "-XX:-PrintWarnings"), "file too short");
  }

  @Test
  void anUnsupportedPlatformIsNamedBesideThoseThatThereAre() throws Exception {
    assertFailsTwice(
        user().options("-Dos.arch=riscv64"),
        "no native library for linux-riscv64, only for linux-x86_64, linux-musl-x86_64");
  }

  @Test
  void platformsAreNamedAsTheirJarsAre() {
    assertEquals("windows-x86_64", Platform.nameOf("Windows Server 2022", "amd64", false));
    assertEquals("linux-musl-x86_64", Platform.nameOf("Linux", "amd64", true));
    assertEquals("macos-aarch64", Platform.nameOf("Mac OS X", "aarch64", false));
  }

  @Test
  void aLibraryOfAnotherVersionIsRefused() throws Exception {
    String other = Skiff.version().replaceAll("[0-9]", "9");
    for (String name : LIBRARIES) {
      String bytes = Files.readString(BUILT_JAR.resolveSibling(name), ISO_8859_1);
      Files.writeString(
          home.resolve(name), bytes.replace(Skiff.version() + "\0", other + "\0"), ISO_8859_1);
    }
    assertFailsTwice(
        user().options("-Dskiff.library.path=" + home),
        "classes are version " + Skiff.version(),
        "library is version " + other);
  }

  private ChildJvm user() throws Exception {
    return userOf("skiff.jar", "natives.jar");
  }

  private ChildJvm userOf(String... jarNames) throws Exception {
    String classPath =
        Path.of(Load.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    for (String name : jarNames) {
      classPath += File.pathSeparator + jars.resolve(name);
    }
    return new ChildJvm()
        .classPath(classPath)
        .options("-Djava.io.tmpdir=" + temp, "-Duser.home=" + home);
  }

  private Path unpackedIn(Path cache) throws IOException {
    return cache.resolve("skiff-" + Files.getAttribute(temp, "unix:uid")).resolve("digest");
  }

  private static void assertFailsTwice(ChildJvm jvm, String... words) throws Exception {
    String output = jvm.start(Load.class).output().replaceAll("[0-9]+\\.probe", "N.probe");
    String second = output.substring(output.length() / 2);
    assertEquals(second + second, output);
    for (String word : words) {
      assertTrue(second.contains(word), () -> "'" + word + "' is not in: " + second);
    }
  }
}
