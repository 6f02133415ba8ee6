namespace Skiff;

/// <summary>Decodes JPEG, PNG, WebP, GIF and BMP images, and TIFFs of one page.</summary>
public static class Images
{
    /// <summary>A larger image is refused by its header, before anything is decoded.</summary>
    public static long MaxPixels => Native.MaxImagePixels();

    /// <summary>
    /// An image as uint8[height, width, 3] in RGB, turned as its EXIF says. What is transparent
    /// becomes white, or black or grey if white would hide what is drawn.
    /// </summary>
    /// <exception cref="DataLossException">It is damaged, or no image.</exception>
    /// <exception cref="UnimplementedException">It is another kind of image.</exception>
    /// <exception cref="ResourceExhaustedException">It is past <see cref="MaxPixels"/>.</exception>
    public static Tensor Decode(ReadOnlySpan<byte> encoded) => Native.ImageFromBytes(encoded);

    /// <summary>As <see cref="Decode"/>, from a file.</summary>
    public static Tensor Read(string path) => Native.ImageFromFile(path);
}

/// <summary>The caller's pixels, row by row from the top. It does not copy them.</summary>
/// <param name="bytes">The rows.</param>
/// <param name="width">The pixels in a row.</param>
/// <param name="height">The number of rows.</param>
/// <param name="format">The bytes of a pixel.</param>
/// <param name="stride">The bytes from one row to the next; 0 if there is no gap between rows.</param>
public readonly ref struct Pixels(
    ReadOnlySpan<byte> bytes, int width, int height, PixelFormat format, int stride = 0)
{
    internal ReadOnlySpan<byte> Bytes { get; } = bytes;

    internal int Width => width;

    internal int Height => height;

    internal PixelFormat Format => format;

    internal int Stride => stride;
}
