namespace Skiff;

/// <summary>
/// How an <see cref="Ocr"/> is to read. A setting that is null comes from the detector's
/// inference.yml, or else is the one in parentheses.
/// </summary>
public sealed record OcrOptions
{
    /// <summary>A second opinion on whether a line is upside down. Turned pages are read without one.</summary>
    public string? Classifier { get; init; }

    /// <summary>
    /// The recogniser's characters, one on each line, in UTF-8. By default they come from its
    /// inference.yml, or else from the one .txt file in its folder with "dict" or "keys" in its name.
    /// </summary>
    public string? Dictionary { get; init; }

    /// <summary>For detection, an image is enlarged until its shorter side has this many pixels (64).</summary>
    public int? MinSide { get; init; }

    /// <summary>
    /// For the detector's first look, an image is shrunk until its longer side has at most this many
    /// pixels (960). That side counts as at most twice the shorter. Smaller text then gets closer
    /// looks, unless this is set. Lines are read at their full size.
    /// </summary>
    public int? MaxSide { get; init; }

    /// <summary>The probability from which a pixel is text (0.3).</summary>
    public double? PixelThreshold { get; init; }

    /// <summary>The least mean probability of a line's core (0.6).</summary>
    public double? BoxThreshold { get; init; }

    /// <summary>How far a box grows around the core of the line, which is what a detector finds (1.5).</summary>
    public double? UnclipRatio { get; init; }

    /// <summary>Whether those cores grow by a pixel first, which joins more words into lines (false).</summary>
    public bool? Dilate { get; init; }

    /// <summary>
    /// Whether an image whose shorter side is at most 128 pixels gets a margin, as a line that has
    /// been cut out needs. PaddleOCR adds none.
    /// </summary>
    public bool AddMargin { get; init; } = true;

    /// <summary>Lines with a lower confidence are left out; 0 keeps them all.</summary>
    public double MinConfidence { get; init; } = 0.5;

    /// <summary>For each of the models. All calls share their memory limit, or else 200 MB. Null gives the defaults.</summary>
    public LoadOptions? LoadOptions { get; init; }
}
