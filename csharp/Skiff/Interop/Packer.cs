using System.Buffers.Binary;
using System.Collections;
using System.Text;

namespace Skiff;

/// <summary>Writes one structure for native code to read, as bindings/packet.h lays it out.</summary>
/// <param name="call">Holds the packet, and borrows any tensors.</param>
internal sealed class Packer(Call call)
{
    private byte[] _bytes = new byte[32];
    private int _length;

    public Slice Pack(IEnumerable<(string, object?)> arguments)
    {
        PutArguments(arguments);
        return Finish();
    }

    public Slice Pack(OpDesc desc)
    {
        Put(desc.Type);
        PutSlots(desc.Inputs);
        PutSlots(desc.Outputs);
        PutArguments(desc.Attributes.Select(attribute => (attribute.Key, attribute.Value)));
        return Finish();
    }

    public Slice Pack(Variable variable)
    {
        PutVariable(variable);
        return Finish();
    }

    public Slice Pack(IReadOnlyList<Variable> variables)
    {
        PutAll(variables, PutVariable);
        return Finish();
    }

    public Slice Finish() => call.FromBytes(_bytes.AsSpan(0, _length));

    public void Put(long number) =>
        BinaryPrimitives.WriteInt64LittleEndian(Append(sizeof(long)), number);

    public void Put(double real) => Put(BitConverter.DoubleToInt64Bits(real));

    public void Put(bool flag) => Put(flag ? 1 : 0);

    public void Put(string text)
    {
        ArgumentNullException.ThrowIfNull(text);
        int size = Encoding.UTF8.GetByteCount(text);
        Put(size);
        Encoding.UTF8.GetBytes(text, Append(size));
    }

    public void Put<T>(T choice) where T : struct, Enum =>
        Put(Convert.ToInt64(Wire.Defined(choice)));

    public void PutOptional<T>(T? optional, Action<T> putValue) where T : struct
    {
        Put(optional.HasValue);
        if (optional is { } value)
        {
            putValue(value);
        }
    }

    public void PutAll<T>(IEnumerable<T> members, Action<T> putMember)
    {
        ArgumentNullException.ThrowIfNull(members);
        // A snapshot, so that the count is right even if the caller's collection changes meanwhile.
        T[] snapshot = [.. members];
        Put(snapshot.Length);
        Array.ForEach(snapshot, putMember);
    }

    private static object? Unwrapped(object? value) => value is Scalar number ? number.Value : value;

    // Lengthens the packet, and returns the new bytes.
    private Span<byte> Append(int size)
    {
        _length = checked(_length + size);
        if (_length > _bytes.Length)
        {
            Array.Resize(ref _bytes, Math.Max(_length, 2 * _bytes.Length));
        }
        return _bytes.AsSpan(_length - size, size);
    }

    private void PutSlots(IDictionary<string, IReadOnlyList<string>> slots) => PutAll(slots, slot =>
    {
        Put(slot.Key);
        PutAll(slot.Value, Put);
    });

    private void PutVariable(Variable variable)
    {
        ArgumentNullException.ThrowIfNull(variable);
        if (variable is Tensor tensor)
        {
            Put(ValueKind.Tensor);
            Put(call.Borrow(tensor));
            return;
        }
        Put(ValueKind.Vocabulary);
        PutAll((Vocabulary)variable, token =>
        {
            Put(token.Key);
            Put(token.Value);
        });
    }

    // Those that are null are left out.
    private void PutArguments(IEnumerable<(string Name, object? Value)> arguments) => PutAll(
        arguments.Where(argument => argument.Value is not null),
        argument => PutArgument(argument.Name, Unwrapped(argument.Value)));

    private void PutArgument(string name, object? value)
    {
        Put(name);
        if (value is IEnumerable list and not string)
        {
            object?[] members = [.. list.Cast<object?>().Select(Unwrapped)];
            ValueKind kind = ValueKinds.OfList(name, members);
            Put(kind);
            PutAll(members, member => PutAs(kind, member!));
        }
        else
        {
            ValueKind kind = ValueKinds.Of(name, value);
            Put(kind);
            PutAs(kind, value!);
        }
    }

    // Puts a lone value, or one member of a list.
    private void PutAs(ValueKind kind, object value)
    {
        switch (kind)
        {
            case ValueKind.Tensor or ValueKind.Tensors:
                Put(call.Borrow((Tensor)value));
                break;
            case ValueKind.Bool or ValueKind.Int or ValueKind.Ints:
                Put(Convert.ToInt64(value));
                break;
            case ValueKind.Real or ValueKind.Reals:
                Put(Convert.ToDouble(value));
                break;
            case ValueKind.DataType:
                Put((DataType)value);
                break;
            default:
                Put(value as string ?? ((DataType)value).Name());
                break;
        }
    }
}
