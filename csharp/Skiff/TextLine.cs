using System.Drawing;
using System.Text.Json.Serialization;

namespace Skiff;

/// <summary>A line that <see cref="Ocr"/> has read.</summary>
public sealed record TextLine
{
    /// <summary>What it says.</summary>
    public string Text { get; init; } = "";

    /// <summary>The mean probability of its characters.</summary>
    public double Confidence { get; init; }

    /// <summary>
    /// Four, clockwise from the top left of the upright line. They are in pixels from the top
    /// left of the image, once that has been turned as its EXIF says.
    /// </summary>
    [JsonConverter(typeof(Json.CornersConverter))]
    public IReadOnlyList<Point> Corners { get; init; } = [];

    /// <summary>Corners are compared one by one.</summary>
    public bool Equals(TextLine? other) => other is not null && Text == other.Text
        && Confidence.Equals(other.Confidence) && Corners.SequenceEqual(other.Corners);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(Text, Confidence);

    /// <summary>Its text.</summary>
    public override string ToString() => Text;
}
