using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>
/// Checks the native library when a call first needs it. The runtime finds it, among a package's
/// files or beside the assembly.
/// </summary>
internal static class Loader
{
    private static volatile bool s_isChecked;

    public static void Require()
    {
        if (s_isChecked)
        {
            return;
        }
        NativePackage.CheckVersion(FindVersion());
        s_isChecked = true;
    }

    private static string FindVersion()
    {
        try
        {
            return LibraryVersion().ToText();
        }
        catch (Exception failure) when (failure is DllNotFoundException or BadImageFormatException)
        {
            throw NativePackage.CannotLoad([failure.Message]);
        }
    }

    [DllImport(NativePackage.Library, EntryPoint = NativePackage.VersionFunction)]
    private static extern Slice LibraryVersion();
}
