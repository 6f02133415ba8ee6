package dev.skiff;

import java.util.List;

/** The ops that Skiff has. Any thread may ask. */
public final class OpRegistry {
  /** The name of each op in the op reference, sorted. */
  public static List<String> names() {
    return List.of(Native.registeredOps());
  }

  /**
   * An op's schema without its examples, as the protobuf text of a skiff.schema.OpDef.
   *
   * @throws SkiffException.NotFound if there is no such op
   */
  public static String opDefText(String name) {
    return Native.registeredOpDef(name);
  }

  private OpRegistry() {}
}
