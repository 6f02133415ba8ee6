using Slots = System.Collections.Generic.Dictionary<
    string, System.Collections.Generic.IReadOnlyList<string>>;

namespace Skiff;

/// <summary>One op, in the names of the op reference: "add", with slots "x", "y" and "out".</summary>
/// <remarks>
/// A type that only .pdmodel files use, or a slot that starts with a capital, means that all the
/// names are those of .pdmodel files: "elementwise_add", with "X", "Y" and "Out". Later changes do
/// not affect an <see cref="Operator"/> that is already made.
/// </remarks>
/// <example>
/// <code>
/// new OpDesc("relu") { Inputs = { ["x"] = ["a"] }, Outputs = { ["out"] = ["b"] } }
/// </code>
/// </example>
public sealed class OpDesc
{
    /// <summary>An op with no slots or attributes yet.</summary>
    public OpDesc(string type) : this(type, [], [], []) => ArgumentNullException.ThrowIfNull(type);

    internal OpDesc(string type, Slots inputs, Slots outputs, Dictionary<string, object?> attributes) =>
        (Type, Inputs, Outputs, Attributes) = (type, inputs, outputs, attributes);

    /// <summary>The op's name, as it was given.</summary>
    public string Type { get; }

    /// <summary>
    /// The names of the variables in each input. An attribute that may be a tensor can be given here.
    /// </summary>
    public IDictionary<string, IReadOnlyList<string>> Inputs { get; }

    /// <summary>
    /// The names of the variables in each output. Those that are not wanted can be left out.
    /// </summary>
    public IDictionary<string, IReadOnlyList<string>> Outputs { get; }

    /// <summary>
    /// A value is a number, a bool, a string, a <see cref="DataType"/> or a list of one of those. A
    /// choice is given as its string, and null leaves the attribute out.
    /// </summary>
    public IDictionary<string, object?> Attributes { get; }
}
