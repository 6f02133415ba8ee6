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
    private const string Library = NativePackage.Library;

    private static readonly Lazy<nint> Loaded = new(Load, LazyThreadSafetyMode.PublicationOnly);

    private static Assembly Self => typeof(Loader).Assembly;

    [ModuleInitializer]
    [SuppressMessage("Usage", "CA2255", Justification = "It only registers a callback.")]
    internal static void Register() => NativeLibrary.SetDllImportResolver(
        Self, (name, _, _) => name == Library ? Loaded.Value : 0);

    private static unsafe nint Load()
    {
        nint library = Open();
        NativePackage.CheckVersion(
            NativeLibrary.TryGetExport(library, NativePackage.VersionFunction, out nint address)
                ? ((delegate* unmanaged<Slice>)address)().ToText()
                : "unknown");
        return library;
    }

    // The runtime's search finds a package's files. The second is for a host that loads plug-ins
    // without reading their .deps.json.
    private static nint Open()
    {
        string beside = Path.Combine(
            NativePackage.Folder, "runtimes", NativePackage.Platform, "native", NativePackage.FileName);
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
        throw NativePackage.CannotLoad(failures);
    }

    // On Unix the message is a line of general advice, and then "PATH: CAUSE" for each attempt.
    private static string[] Causes(string message)
    {
        string[] lines = message.Split('\n', StringSplitOptions.RemoveEmptyEntries);
        return lines.Length > 1 ? lines[1..] : lines;
    }
}
