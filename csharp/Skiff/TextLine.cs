using System.Drawing;

namespace Skiff;

/// <summary>A line that <see cref="Ocr"/> has read.</summary>
/// <param name="Text">What it says.</param>
/// <param name="Confidence">The mean probability of its characters.</param>
/// <param name="Corners">
/// Four, clockwise; the text runs from the first to the second. They are in pixels from the top left
/// of the image, once that has been turned as its EXIF says.
/// </param>
public sealed record TextLine(string Text, double Confidence, IReadOnlyList<Point> Corners)
{
    /// <summary>Corners are compared one by one.</summary>
    public bool Equals(TextLine? other) => other is not null && Text == other.Text
        && Confidence.Equals(other.Confidence) && Corners.SequenceEqual(other.Corners);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(Text, Confidence);

    /// <summary>Its text.</summary>
    public override string ToString() => Text;
}
