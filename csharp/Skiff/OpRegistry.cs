namespace Skiff;

/// <summary>The ops that Skiff has. Any thread may ask.</summary>
public static class OpRegistry
{
    /// <summary>The name of each op in the op reference, sorted.</summary>
    public static IReadOnlyList<string> Names => [.. Native.RegisteredOps()];

    /// <summary>
    /// An op's schema without its examples, as the protobuf text of a skiff.schema.OpDef.
    /// </summary>
    /// <exception cref="NotFoundException">There is no such op.</exception>
    public static string OpDefText(string name) => Native.RegisteredOpDef(name);
}
