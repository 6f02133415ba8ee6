package dev.skiff;

/** Facts about the library. Asking for one loads it, as any other first use does. */
public final class Skiff {
  /** The library's version, as "MAJOR.MINOR.PATCH". */
  public static String version() {
    return Native.libraryVersion();
  }

  /** The instruction set that the CPU kernels use on this machine, such as "AVX2". */
  public static String cpuInstructionSet() {
    return Native.instructionSet();
  }

  private Skiff() {}
}
