using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>Finds the native library when a call first needs it, and checks its version.</summary>
/// <remarks>
/// The runtime asks again after a failure, so each call gets a <see cref="DllNotFoundException"/>
/// of its own.
/// </remarks>
internal static class Loader
{
    public const string Library = "skiff_csharp";

    private static readonly Lazy<nint> Loaded = new(Load, LazyThreadSafetyMode.PublicationOnly);

    private static Assembly Self => typeof(Loader).Assembly;

    // Such as "linux-x64". RuntimeInformation.RuntimeIdentifier may name a distribution instead.
    private static string Platform =>
        (OperatingSystem.IsWindows() ? "win-" : OperatingSystem.IsMacOS() ? "osx-" : "linux-")
        + RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();

    [ModuleInitializer]
    [SuppressMessage("Usage", "CA2255", Justification = "It only registers a callback.")]
    internal static void Register() => NativeLibrary.SetDllImportResolver(
        Self, (name, _, _) => name == Library ? Loaded.Value : 0);

    private static nint Load()
    {
        nint library = Open();
        CheckVersion(library, "CSharp_Skiff_BindingVersion", "libskiff_csharp.so");
        CheckVersion(library, "CSharp_Skiff_CoreVersion", "libskiff.so");
        return library;
    }

    // The runtime's search finds a package's files. The second is for a host that loads plug-ins
    // without reading their .deps.json.
    private static nint Open()
    {
        string beside = Path.Combine(Folder(), "runtimes", Platform, "native", $"lib{Library}.so");
        List<string> failures = [];
        foreach (string name in new[] { Library, beside })
        {
            try
            {
                return name == Library
                    ? NativeLibrary.Load(name, Self, searchPath: null)
                    : NativeLibrary.Load(name);
            }
            catch (Exception failure) when (failure is DllNotFoundException or BadImageFormatException)
            {
                failures.AddRange(Causes(failure.Message));
            }
        }
        throw new DllNotFoundException(
            $"Skiff cannot load its native library for {Platform}. It tried:\n  "
            + string.Join("\n  ", failures.Distinct()));
    }

    // On Unix the message is a line of general advice, and then "PATH: CAUSE" for each attempt.
    private static string[] Causes(string message)
    {
        string[] lines = message.Split('\n', StringSplitOptions.RemoveEmptyEntries);
        return lines.Length > 1 ? lines[1..] : lines;
    }

    [UnconditionalSuppressMessage("SingleFile", "IL3000", Justification = "It may be empty.")]
    private static string Folder() =>
        Path.GetDirectoryName(Self.Location) ?? AppContext.BaseDirectory;

    private static unsafe void CheckVersion(nint library, string function, string file)
    {
        string wanted = Self.GetName().Version!.ToString(fieldCount: 3);
        string found = NativeLibrary.TryGetExport(library, function, out nint address)
            ? ((delegate* unmanaged<Slice>)address)().ToText()
            : "unknown";
        if (found != wanted)
        {
            throw new DllNotFoundException(
                $"Skiff {wanted} found a {file} of version {found}. The assembly and its native "
                + "libraries must come from one package, and a process can load only one version.");
        }
    }
}
