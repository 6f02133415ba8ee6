namespace Skiff.Tests;

internal static class ResidentMemory
{
    public const long Megabyte = 1 << 20;

    /// <summary>The bytes that are resident once the managed heap has given back all it can.</summary>
    public static long Settled()
    {
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        return Environment.WorkingSet;
    }

    /// <summary>Prints a growth, for the log, and fails if it reaches the limit.</summary>
    public static void AssertGrowth(long limit, long growth, string what)
    {
        Console.WriteLine($"      {what}: {growth / 1024:+0;-0} KiB, of {limit / 1024} allowed");
        Assert.Below(limit, growth, what);
    }
}
