using System.Diagnostics;

namespace Skiff.Tests;

/// <summary>Runs other processes, which must succeed and leave their standard error empty.</summary>
internal static class Child
{
    /// <summary>Calls a static method of the copy of the tests that is in that folder.</summary>
    /// <returns>What it printed.</returns>
    public static string Call(string folder, string type, string method) => Run(
        Environment.ProcessPath!, Path.Combine(folder, "Skiff.Tests.dll"), "--call", type, method);

    /// <returns>What it printed.</returns>
    public static string Run(string program, params string[] arguments)
    {
        using var child = Process.Start(new ProcessStartInfo(program, arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;
        Task<string> output = child.StandardOutput.ReadToEndAsync();
        Task<string> errors = child.StandardError.ReadToEndAsync();
        if (!child.WaitForExit(TimeSpan.FromMinutes(5)))
        {
            child.Kill();
            throw new AssertionException($"{program} hangs");
        }
        Assert.Equal((0, ""), (child.ExitCode, errors.Result));
        return output.Result;
    }
}
