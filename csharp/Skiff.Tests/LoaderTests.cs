using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Text;

namespace Skiff.Tests;

internal static class LoaderTests
{
    private const string Binding = "libskiff_csharp.so";

    public static void TwoLoadContextsBothWork()
    {
        AssemblyLoadContext[] contexts = [new("first", isCollectible: true), new("second")];
        Assembly[] copies = Array.ConvertAll(contexts, context =>
        {
            context.LoadFromAssemblyPath(typeof(Model).Assembly.Location);
            return context.LoadFromAssemblyPath(typeof(LoaderTests).Assembly.Location);
        });
        Array.ForEach(copies, RunAndFail);
        contexts[0].Unload();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        RunAndFail(copies[1]);
        RunAndFail(typeof(LoaderTests).Assembly);

        static void RunAndFail(Assembly copy) =>
            Runner.Call(copy, nameof(LoaderTests), nameof(UseOwnCopyOfSkiff));
    }

    public static void AMissingLibraryListsThePathsTried()
    {
        using var app = CopyOfApp();
        File.Delete(app.PathOf(Binding));
        Assert.Has(
            FailureIn(app), app.PathOf(Binding), app.PathOf("runtimes/linux-"), "No such file");
    }

    public static void ADamagedLibraryIsNamed()
    {
        using var app = CopyOfApp();
        File.WriteAllText(app.PathOf(Binding), "not a library");
        Assert.Has(FailureIn(app), $"{app.PathOf(Binding)}: file too short");
    }

    public static void ALibraryOfAnotherVersionIsRefused()
    {
        string version = SkiffLibrary.Version;
        using var app = CopyOfApp();
        string bytes = File.ReadAllText(app.PathOf(Binding), Encoding.Latin1);
        string other = new('9', version.Length);
        File.WriteAllText(
            app.PathOf(Binding), bytes.Replace($"{version}\0", $"{other}\0"), Encoding.Latin1);
        Assert.Has(FailureIn(app), $"Skiff {version} found a {Binding} of version {other}");
    }

    public static void AnUnsupportedPlatformIsNamedBesideThoseThatThereAre() => Assert.Has(
        NativePackage.Headline("win-x86"), "no native library for win-x86", "linux-arm64", "x64, without");

    public static void LibrariesAreFoundInAPackagesLayout()
    {
        using var app = CopyOfApp();
        string platform = $"linux-{RuntimeInformation.ProcessArchitecture}".ToLowerInvariant();
        var native = Directory.CreateDirectory(app.PathOf($"runtimes/{platform}/native"));
        File.Move(app.PathOf(Binding), Path.Combine(native.FullName, Binding));
        Assert.Equal("", Child.Call(app.Root, nameof(LoaderTests), nameof(UseOwnCopyOfSkiff)));
    }

    private static TempFolder CopyOfApp()
    {
        var folder = new TempFolder();
        foreach (FileInfo file in new DirectoryInfo(AppContext.BaseDirectory).GetFiles())
        {
            File.WriteAllBytes(folder.PathOf(file.Name), File.ReadAllBytes(file.FullName));
        }
        return folder;
    }

    private static string FailureIn(TempFolder app) =>
        Child.Call(app.Root, nameof(LoaderTests), nameof(PrintLoadFailure));

    private static void PrintLoadFailure()
    {
        string message = Assert.Throws<DllNotFoundException>(() => Demo.Digits()).Message;
        Assert.Throws<DllNotFoundException>(() => Demo.Digits(), message);
        Assert.Throws<DllNotFoundException>(() => Demo.Images(), message);
        Console.OpenStandardOutput().Write(Encoding.UTF8.GetBytes(message));
    }

    private static void UseOwnCopyOfSkiff()
    {
        Assert.Equal(
            AssemblyLoadContext.GetLoadContext(typeof(LoaderTests).Assembly),
            AssemblyLoadContext.GetLoadContext(typeof(Model).Assembly));
        ModelTests.RefusesWrongInputsAndStaysUsable();
    }
}
