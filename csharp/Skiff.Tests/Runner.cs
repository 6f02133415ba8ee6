using System.Reflection;

namespace Skiff.Tests;

/// <summary>Ends a test that cannot run here.</summary>
internal sealed class SkipException(string reason) : Exception(reason);

/// <summary>
/// Marks a test that measures or changes its whole process. That process must exit with 0, having
/// written nothing to its standard error.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class InOwnProcessAttribute : Attribute;

/// <summary>
/// Runs each public static method of each class whose name ends in "Tests". An argument names the
/// one class to run. "--call CLASS METHOD" calls any static method and reports nothing, which is how
/// a test starts a child.
/// </summary>
internal static class Runner
{
    // The exit status if a test skips and none fails. CTest knows it as SKIP_RETURN_CODE.
    private const int Skipped = 77;

    private static int Main(string[] args)
    {
        if (args is ["--call", string type, string method])
        {
            Call(typeof(Runner).Assembly, type, method);
            return 0;
        }
        var tests = typeof(Runner).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests") && args.All(arg => arg == type.Name))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        int passed = 0, failed = 0, skipped = 0;
        foreach (MethodInfo test in tests)
        {
            string name = $"{test.DeclaringType!.Name}.{test.Name}";
            try
            {
                Run(test);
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
        return failed > 0 || passed + skipped == 0 ? 1 : skipped > 0 ? Skipped : 0;
    }

    /// <summary>Calls a method of any copy of this assembly, and awaits it if it is async.</summary>
    public static void Call(Assembly tests, string type, string method)
    {
        const BindingFlags Any = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        object? result = tests.GetType($"Skiff.Tests.{type}")!.GetMethod(method, Any)!
            .Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
        (result as Task)?.GetAwaiter().GetResult();
    }

    private static void Run(MethodInfo test)
    {
        string type = test.DeclaringType!.Name;
        if (test.IsDefined(typeof(InOwnProcessAttribute)))
        {
            Console.Write(Child.Call(AppContext.BaseDirectory, type, test.Name));
        }
        else
        {
            Call(typeof(Runner).Assembly, type, test.Name);
        }
    }
}
