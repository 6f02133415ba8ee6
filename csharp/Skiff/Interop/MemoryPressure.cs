namespace Skiff;

/// <summary>Tells the garbage collector of native memory, so that it finds forgotten tensors.</summary>
/// <remarks>
/// The collector runs a full collection for every few megabytes that it is told of, however soon
/// they are taken back. So it hears only of growth beyond the peak so far, and a program that
/// disposes of its tensors causes no collections once it is warm. A forgotten tensor lowers the
/// peak as it is freed, so a program that forgets them keeps causing collections.
/// </remarks>
internal static class MemoryPressure
{
    private const long Step = 16 << 20;
    private const long LowestCeiling = 256 << 20;

    private static readonly object Gate = new();
    private static long s_live;
    private static long s_reported;
    private static long s_ceiling = LowestCeiling;

    public static void Allocated(long bytes)
    {
        long live = Interlocked.Add(ref s_live, bytes);
        if (live > Volatile.Read(ref s_reported) + Step)
        {
            Report();
        }
        long ceiling = Volatile.Read(ref s_ceiling);
        if (live > ceiling && Interlocked.CompareExchange(ref s_ceiling, long.MaxValue, ceiling) == ceiling)
        {
            Reclaim();
        }
    }

    public static void Freed(long bytes, bool forgotten)
    {
        if (Interlocked.Add(ref s_live, -bytes) < Volatile.Read(ref s_reported) - Step && forgotten)
        {
            Report();
        }
    }

    // On a busy machine the collector passes over what it is told, and the finalizers fall behind.
    // To wait for all of those could deadlock, so this waits only while they make progress.
    private static void Reclaim()
    {
        long before;
        GC.Collect();
        do
        {
            before = Volatile.Read(ref s_live);
            Thread.Sleep(20);
        }
        while (Volatile.Read(ref s_live) < before);
        Volatile.Write(ref s_ceiling, Math.Max(LowestCeiling, 2 * before));
    }

    private static void Report()
    {
        lock (Gate)
        {
            long change = Volatile.Read(ref s_live) - s_reported;
            Volatile.Write(ref s_reported, s_reported + change);
            if (change > 0)
            {
                GC.AddMemoryPressure(change);
            }
            else if (change < 0)
            {
                GC.RemoveMemoryPressure(-change);
            }
        }
    }
}
