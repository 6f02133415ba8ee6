package dev.skiff;

import java.nio.file.Path;
import java.util.List;

/**
 * The ops that the process has. Any thread may ask, or add more.
 *
 * <p>Added ops are never removed. Each method that adds some returns their names, and adds all of
 * them or, if it throws, none. A faulty schema, or a name that another op has, throws {@link
 * SkiffException.InvalidArgument} with the file, the line and the cause. To add the very same ops
 * again does nothing.
 */
public final class OpRegistry {
  /** The name of each op in the op reference, sorted. */
  public static List<String> names() {
    return Lists.of(Native.registeredOps());
  }

  /**
   * An op's schema without its examples, as the protobuf text of a skiff.schema.OpDef.
   *
   * @throws SkiffException.NotFound if there is no such op
   */
  public static String opDefText(String name) {
    return Native.registeredOpDef(name);
  }

  /**
   * Adds the op in a .pbtxt file, or all those in a folder. Bodies must be element-wise or
   * composite.
   */
  public static List<String> registerOps(Path path) {
    return Lists.of(Native.addOpsFromFiles(path));
  }

  /** As {@link #registerOps}, from the text of one such file. */
  public static List<String> registerOpText(String schema) {
    return Lists.of(Native.addOpFromText(schema));
  }

  /**
   * Adds the ops of a plug-in, which is native code: load only one that you trust.
   *
   * @throws SkiffException.NotFound if there is no such file
   * @throws SkiffException.InvalidArgument if it is no plug-in
   * @throws SkiffException.Unimplemented if it needs a newer Skiff
   */
  public static List<String> loadOpLibrary(Path path) {
    return Lists.of(Native.addOpsFromLibrary(path));
  }

  private OpRegistry() {}
}
