using System.Collections;

namespace Skiff;

/// <summary>Sorts arguments into the lists that <c>CallOpByName</c> in bindings/native.h takes.</summary>
internal sealed class OpArguments
{
    private const long Lone = -1;

    private readonly List<string> _names = [];
    private readonly List<long> _layout = [];
    private readonly List<Tensor> _tensors = [];
    private readonly List<Scalar> _numbers = [];
    private readonly List<string> _texts = [];

    private enum Kind { Tensor, Number, Text }

    public void Add(string name, object? value)
    {
        if (value is null)
        {
            return;
        }
        if (_names.Contains(name))
        {
            throw new InvalidArgumentException($"'{name}' is given twice");
        }
        var (kind, count) = value is IEnumerable list and not string
            ? StoreAll(name, list)
            : (Store(name, value), Lone);
        _names.Add(name);
        _layout.AddRange([(long)kind, count]);
    }

    public IReadOnlyList<Tensor> PassTo(string op) =>
        Native.CallOpByName(op, [.. _names], [.. _layout], _tensors, [.. _numbers], [.. _texts]);

    private (Kind, long) StoreAll(string name, IEnumerable list)
    {
        Kind[] kinds = [.. list.Cast<object?>().Select(member => Store(name, member))];
        if (kinds.Distinct().Count() > 1)
        {
            throw new InvalidArgumentException($"the members of '{name}' are of different kinds");
        }
        Kind ifEmpty = list switch
        {
            IEnumerable<Tensor> => Kind.Tensor,
            IEnumerable<string> => Kind.Text,
            _ => Kind.Number,
        };
        return (kinds.FirstOrDefault(ifEmpty), kinds.Length);
    }

    private Kind Store(string name, object? value)
    {
        switch (value)
        {
            case Tensor tensor:
                _tensors.Add(tensor);
                return Kind.Tensor;
            case string or DataType:
                _texts.Add(value as string ?? ((DataType)value).Name());
                return Kind.Text;
            default:
                _numbers.Add(NumberOf(name, value));
                return Kind.Number;
        }
    }

    private static Scalar NumberOf(string name, object? value) => value switch
    {
        Scalar number => number,
        bool or sbyte or byte or short or ushort or int or uint or long =>
            (Scalar)Convert.ToInt64(value),
        float or double => (Scalar)Convert.ToDouble(value),
        _ => throw new InvalidArgumentException(
            $"'{name}' is {value?.GetType().Name ?? "null"}; an op takes tensors, numbers, bools, "
            + "strings, data types, and lists of those"),
    };
}
