using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>The native libraries that the package has, and what to say if none will do.</summary>
internal static class NativePackage
{
    public const string Library = "skiff_csharp";
    public const string VersionFunction = "CSharp_Skiff_BindingVersion";

    private static readonly string[] Released =
        ["linux-x64", "linux-musl-x64", "linux-arm64", "win-x64"];

    /// <summary>Such as "linux-x64". The runtime's own name may be a distribution's.</summary>
    public static string Platform =>
        $"{SystemName}-{RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant()}";

    public static string FileName => SystemName switch
    {
        "win" => $"{Library}.dll",
        "osx" => $"lib{Library}.dylib",
        _ => $"lib{Library}.so",
    };

    /// <summary>Where the assembly lies.</summary>
#if NET
    [System.Diagnostics.CodeAnalysis.UnconditionalSuppressMessage(
        "SingleFile", "IL3000", Justification = "It may be empty.")]
#endif
    public static string Folder => typeof(NativePackage).Assembly.Location is { Length: > 0 } file
        ? Path.GetDirectoryName(file)!
        : AppContext.BaseDirectory;

    private static string SystemName =>
        RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? "win"
        : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? "osx"
        : !RuntimeInformation.IsOSPlatform(OSPlatform.Linux) ? "unix"
        : File.Exists("/proc/self/maps") && File.ReadAllText("/proc/self/maps").Contains("/ld-musl-")
            ? "linux-musl"
            : "linux";

    public static DllNotFoundException CannotLoad(IEnumerable<string> causes) =>
        new($"{Headline(Platform)} It tried:\n  {string.Join("\n  ", causes.Distinct())}");

    public static string Headline(string platform) => Released.Contains(platform)
        ? $"Skiff cannot load its native library for {platform}."
        : $"Skiff has no native library for {platform}, only for {string.Join(", ", Released)}."
            + (platform == "win-x86" ? " Build the program for x64, without Prefer32Bit." : "");

    public static void CheckVersion(string found)
    {
        string wanted = typeof(NativePackage).Assembly.GetName().Version!.ToString(fieldCount: 3);
        if (found != wanted)
        {
            throw new DllNotFoundException(
                $"Skiff {wanted} found a {FileName} of version {found}. The assembly and its native "
                + "library must come from one package.");
        }
    }
}
