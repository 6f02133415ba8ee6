namespace Skiff;

/// <summary>Reads the rest of a stream, and leaves it open.</summary>
internal static class Streams
{
    private const long LargestArray = 0x7FFFFFC7;
    private const int PartBytes = 1 << 16;

    public static ReadOnlyMemory<byte> ReadToEnd(Stream stream)
    {
        MemoryStream copy = RoomFor(stream, LargestArray);
        stream.CopyTo(copy);
        return copy.GetBuffer().AsMemory(0, (int)copy.Length);
    }

    /// <summary>Stops once it has more than any image may be, which decoding then refuses.</summary>
    public static ReadOnlyMemory<byte> ReadImage(Stream stream)
    {
        long most = Native.MaxImageBytes();
        MemoryStream copy = RoomFor(stream, most);
        byte[] part = new byte[PartBytes];
        int count;
        while (copy.Length <= most && (count = stream.Read(part, 0, PartBytes)) > 0)
        {
            copy.Write(part, 0, count);
        }
        return copy.GetBuffer().AsMemory(0, (int)copy.Length);
    }

    /// <inheritdoc cref="ReadImage"/>
    public static async Task<ReadOnlyMemory<byte>> ReadImageAsync(Stream stream, RunLimits limits)
    {
        long most = Native.MaxImageBytes();
        MemoryStream copy = RoomFor(stream, most);
        byte[] part = new byte[PartBytes];
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(limits.Cancellation);
        if (limits.Remaining?.Timeout is { TotalMilliseconds: < int.MaxValue } timeout)
        {
            stop.CancelAfter(timeout);
        }
        try
        {
            int count;
            while (copy.Length <= most && (count = await stream
                .ReadAsync(part, 0, PartBytes, stop.Token).ConfigureAwait(false)) > 0)
            {
                copy.Write(part, 0, count);
            }
        }
        catch (OperationCanceledException) when (stop.IsCancellationRequested)
        {
            limits.Cancellation.ThrowIfCancellationRequested();
            throw new DeadlineExceededException("the timeout passed while the stream was read");
        }
        return copy.GetBuffer().AsMemory(0, (int)copy.Length);
    }

    private static MemoryStream RoomFor(Stream stream, long most)
    {
        ArgumentNullException.ThrowIfNull(stream);
        long expected = stream.CanSeek ? stream.Length - stream.Position : 0;
        return new(expected > 0 && expected < most ? (int)expected : 0);
    }
}
