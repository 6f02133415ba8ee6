namespace Skiff;

/// <summary>The detector and the recogniser that Skiff.Models.Ocr copies beside a program.</summary>
internal static class DefaultModels
{
    private const string Folder = "skiff-models";

    /// <summary>Returns what <paramref name="load"/> makes of their two folders.</summary>
    public static T Supply<T>(Func<string, string, T> load)
    {
        // A plug-in, or a web application on .NET Framework, lies apart from its host.
        string[] places =
            [AppContext.BaseDirectory, NativePackage.Folder, Path.Combine(AppContext.BaseDirectory, "bin")];
        string folder = places.Select(place => Path.Combine(place, Folder)).FirstOrDefault(Directory.Exists)
            ?? throw new NotFoundException(
                $"'{AppContext.BaseDirectory}' has no folder {Folder}: add the package Skiff.Models.Ocr, "
                + "or give the paths of a detector and a recogniser");
        return load(Path.Combine(folder, "det"), Path.Combine(folder, "rec"));
    }
}
