namespace Skiff;

/// <summary>Facts about the native library, which loads by itself when it is first needed.</summary>
public static class SkiffLibrary
{
    /// <summary>Its version, as "MAJOR.MINOR.PATCH".</summary>
    public static string Version => Native.LibraryVersion();

    /// <summary>The instruction set that the CPU kernels use here, such as "AVX2".</summary>
    public static string CpuInstructionSet => Native.InstructionSet();
}
