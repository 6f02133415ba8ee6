namespace Skiff;

/// <summary>The ops that the process has. Any thread may ask, or add more.</summary>
/// <remarks>
/// Added ops are never removed. Each method that adds some returns their names, and adds all of them
/// or, if it throws, none. A faulty schema, or a name that another op has, throws
/// <see cref="InvalidArgumentException"/> with the file, the line and the cause. To add the very same
/// ops again does nothing.
/// </remarks>
public static class OpRegistry
{
    /// <summary>The name of each op in the op reference, sorted.</summary>
    public static IReadOnlyList<string> Names => [.. Native.RegisteredOps()];

    /// <summary>
    /// An op's schema without its examples, as the protobuf text of a skiff.schema.OpDef.
    /// </summary>
    /// <exception cref="NotFoundException">There is no such op.</exception>
    public static string OpDefText(string name) => Native.RegisteredOpDef(name);

    /// <summary>
    /// Adds the op in a .pbtxt file, or all those in a folder. Bodies must be element-wise or composite.
    /// </summary>
    public static IReadOnlyList<string> RegisterOps(string path) => [.. Native.AddOpsFromFiles(path)];

    /// <summary>As <see cref="RegisterOps"/>, from the text of one such file.</summary>
    public static IReadOnlyList<string> RegisterOpText(string schema) => [.. Native.AddOpFromText(schema)];

    /// <summary>Adds the ops of a plug-in, which is native code: load only one that you trust.</summary>
    /// <exception cref="NotFoundException">There is no such file.</exception>
    /// <exception cref="InvalidArgumentException">It is no plug-in.</exception>
    /// <exception cref="UnimplementedException">It needs a newer Skiff.</exception>
    public static IReadOnlyList<string> LoadOpLibrary(string path) => [.. Native.AddOpsFromLibrary(path)];
}
