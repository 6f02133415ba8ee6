namespace Skiff;

/// <summary>
/// Frees the objects that a program forgets to dispose of. bindings/api/collection.h says when.
/// </summary>
internal static class Reclaimer
{
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(500);
    private static readonly object Gate = new();

    /// <summary>For each call that makes an object, or may make one grow.</summary>
    public static void CollectIfDue()
    {
        if (Native.IsCollectionDue())
        {
            Collect();
        }
    }

    public static T AfterMaking<T>(T handle) where T : NativeHandle
    {
        CollectIfDue();
        return handle;
    }

    // Other threads that allocate wait here too, or they could outrun the finalizers.
    private static void Collect()
    {
        lock (Gate)
        {
            if (Native.IsCollectionDue())
            {
                GC.Collect();
                AwaitFinalizers();
                Native.EndCollection(GC.GetTotalMemory(forceFullCollection: false));
            }
        }
    }

    // One of the program's finalizers may want a lock that this thread holds. So another thread
    // waits for them all, and this one only while they make progress.
    private static void AwaitFinalizers()
    {
        var waiter = new Thread(GC.WaitForPendingFinalizers) { IsBackground = true };
        waiter.UnsafeStart();
        long before;
        do
        {
            before = Native.BytesHeld();
        }
        while (!waiter.Join(Patience) && Native.BytesHeld() < before);
    }
}
