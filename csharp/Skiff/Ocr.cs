namespace Skiff;

/// <summary>
/// Reads the text in images, with PP-OCR models of any version from 2 to 5. Any number of threads
/// may use it at once.
/// </summary>
public sealed class Ocr : IDisposable
{
    private OcrHandle? _handle;

    private Ocr(OcrHandle handle) => _handle = handle;

    private OcrHandle Handle => _handle ?? throw new ObjectDisposedException(nameof(Ocr));

    /// <summary>
    /// Loads the models, whose paths are as for <see cref="Model.Load(string, LoadOptions)"/>. It
    /// throws as that does.
    /// </summary>
    /// <exception cref="InvalidArgumentException">
    /// A model is of the wrong kind, or the dictionary does not fit.
    /// </exception>
    /// <exception cref="NotFoundException">The recogniser has no dictionary.</exception>
    public static Ocr Load(string detector, string recognizer, OcrOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(detector);
        ArgumentNullException.ThrowIfNull(recognizer);
        using var log = new LogRelay(options?.LoadOptions?.Log);
        OcrHandle handle = Native.LoadOcr(detector, recognizer, options ?? new(), log.Monitor);
        return log.Finish(handle, () => new Ocr(handle));
    }

    /// <summary>The lines of an image file, in reading order: prose column by column, and tables row by row.</summary>
    /// <remarks>
    /// It throws as <see cref="Images.Decode"/> does. Of the options, it heeds the timeout.
    /// </remarks>
    /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
    /// <exception cref="DeadlineExceededException">The timeout passed.</exception>
    public IReadOnlyList<TextLine> Read(
        string image, RunOptions? options = null, CancellationToken cancellationToken = default)
    {
        using var watch = new RunWatch(new(options, cancellationToken));
        try
        {
            return Native.ReadTextInFile(Handle, image, watch.NanosecondsLeft, watch.Monitor);
        }
        catch (OperationCanceledException stopped)
        {
            throw watch.WithToken(stopped);
        }
    }

    /// <summary>The lines of an image file's contents.</summary>
    /// <inheritdoc cref="Read(string, RunOptions, CancellationToken)"/>
    public IReadOnlyList<TextLine> Read(
        ReadOnlySpan<byte> encoded,
        RunOptions? options = null,
        CancellationToken cancellationToken = default)
    {
        using var watch = new RunWatch(new(options, cancellationToken));
        try
        {
            return Native.ReadTextInBytes(Handle, encoded, watch.NanosecondsLeft, watch.Monitor);
        }
        catch (OperationCanceledException stopped)
        {
            throw watch.WithToken(stopped);
        }
    }

    /// <summary>The lines of an image that is already decoded.</summary>
    /// <inheritdoc cref="Read(string, RunOptions, CancellationToken)"/>
    public IReadOnlyList<TextLine> Read(
        Pixels pixels, RunOptions? options = null, CancellationToken cancellationToken = default)
    {
        using var watch = new RunWatch(new(options, cancellationToken));
        try
        {
            return Native.ReadTextInPixels(Handle, pixels.Bytes, pixels.Width, pixels.Height,
                pixels.Format, pixels.Stride, watch.NanosecondsLeft, watch.Monitor);
        }
        catch (OperationCanceledException stopped)
        {
            throw watch.WithToken(stopped);
        }
    }

    /// <inheritdoc cref="Model.ReleaseIdleMemory"/>
    public void ReleaseIdleMemory() => Native.ReleaseIdleOcrMemory(Handle);

    /// <summary>Frees the models, as soon as the reads that are under way have finished.</summary>
    public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();
}
