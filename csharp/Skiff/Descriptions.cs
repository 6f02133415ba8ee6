using static System.FormattableString;

namespace Skiff;

/// <summary>The text of each result whose schema says <c>own_text</c>, and of lists in the others.</summary>
internal static class Descriptions
{
    /// <summary>Such as "image: float32[-1, 1, 8, 8]".</summary>
    public static string Of(TensorInfo info) =>
        $"{info.Name}: {info.DataType.Name()}" + (info.HasRank ? OfList(info.Shape.ToArray()) : "");

    public static string Of(OpTime time) =>
        Invariant($"{time.Op} {time.Shapes}: {time.Time.TotalMilliseconds * 1000:F1} µs");

    public static string Of(TextLine line) => line.Text;

    public static string OfList<T>(IEnumerable<T> members) =>
        $"[{string.Join(", ", members.Select(member => Invariant($"{member}")))}]";
}
