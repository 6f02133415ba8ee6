using System.Reflection;

namespace Skiff.Tests;

/// <summary>Ends a test that cannot run here.</summary>
internal sealed class SkipException(string reason) : Exception(reason);

/// <summary>
/// Runs each public static method of each class whose name ends in "Tests". An argument names the
/// one class to run or, after a "!", the one to leave out.
/// </summary>
internal static class Runner
{
    private static int Main(string[] args)
    {
        var tests = typeof(Runner).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests") && args.All(arg => Selects(arg, type.Name)))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        int passed = 0, failed = 0, skipped = 0;
        foreach (MethodInfo test in tests)
        {
            string name = $"{test.DeclaringType!.Name}.{test.Name}";
            try
            {
                test.CreateDelegate<Action>()();
                Console.WriteLine($"ok    {name}");
                passed++;
            }
            catch (SkipException skip)
            {
                Console.WriteLine($"skip  {name}: {skip.Message}");
                skipped++;
            }
            catch (Exception failure)
            {
                Console.WriteLine($"FAIL  {name}: {failure}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed, {skipped} skipped");
        return failed == 0 && passed + skipped > 0 ? 0 : 1;
    }

    private static bool Selects(string argument, string name) =>
        argument.StartsWith('!') ? argument[1..] != name : argument == name;
}
