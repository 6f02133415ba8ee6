using System.Buffers;
using System.Collections;
using System.Runtime.InteropServices;
using System.Text;

namespace Skiff;

/// <summary>Writes one structure for native code to read, as bindings/packet.h lays it out.</summary>
/// <param name="call">Holds the packet, and borrows any tensors.</param>
internal sealed class Packer(Call call)
{
    private readonly ArrayBufferWriter<byte> _bytes = new();

    public Slice Pack(LoadOptions options)
    {
        Put(options.Device);
        Put(options.Threads);
        Put(options.Optimize);
        Put(options.MemoryLimit);
        PutEnum(options.Precision);
        PutEnum(options.Engine);
        Put(options.AllowFileAccess);
        Put(options.KeepSource);
        return Finish();
    }

    public Slice Pack(OcrOptions options)
    {
        Put(options.Classifier ?? "");
        Put(options.Dictionary ?? "");
        PutOptional(ValueKind.Int, options.MinSide);
        PutOptional(ValueKind.Int, options.MaxSide);
        PutOptional(ValueKind.Real, options.PixelThreshold);
        PutOptional(ValueKind.Real, options.BoxThreshold);
        PutOptional(ValueKind.Real, options.UnclipRatio);
        PutOptional(ValueKind.Bool, options.Dilate);
        Put(options.AddMargin);
        PutAs(ValueKind.Real, options.MinConfidence);
        return Pack(options.LoadOptions ?? new());
    }

    public Slice Pack(SaveOptions options)
    {
        Put(options.Format.HasValue);
        if (options.Format is { } format)
        {
            PutEnum(format);
        }
        Put(options.Fp16);
        return Finish();
    }

    public Slice Pack(LoadVariablesOptions options)
    {
        PutAll(options.Kinds, PutEnum);
        Put(options.Fp16);
        Put(options.Device);
        return Finish();
    }

    public Slice Pack(SaveVariablesOptions options)
    {
        Put(options.Overwrite);
        Put(options.Fp16);
        return Finish();
    }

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

    private static object? Unwrapped(object? value) => value is Scalar number ? number.Value : value;

    private Slice Finish() => call.FromBytes(_bytes.WrittenSpan);

    private void Put(long number) => _bytes.Write(MemoryMarshal.AsBytes(new Span<long>(ref number)));

    private void Put(bool flag) => Put(flag ? 1 : 0);

    private void Put(string text)
    {
        ArgumentNullException.ThrowIfNull(text);
        Put(Encoding.UTF8.GetByteCount(text));
        Encoding.UTF8.GetBytes(text, _bytes);
    }

    private void PutEnum<T>(T choice) where T : struct, Enum =>
        Put(Convert.ToInt64(Wire.Defined(choice)));

    private void PutOptional(ValueKind kind, object? value)
    {
        Put(value is not null);
        if (value is not null)
        {
            PutAs(kind, value);
        }
    }

    private void PutAll<T>(IEnumerable<T> members, Action<T> putMember)
    {
        ArgumentNullException.ThrowIfNull(members);
        // A snapshot, so that the count is right even if the caller's collection changes meanwhile.
        T[] snapshot = [.. members];
        Put(snapshot.Length);
        Array.ForEach(snapshot, putMember);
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
            PutEnum(ValueKind.Tensor);
            Put(call.Borrow(tensor));
            return;
        }
        PutEnum(ValueKind.Vocabulary);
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
            PutEnum(kind);
            PutAll(members, member => PutAs(kind, member!));
        }
        else
        {
            ValueKind kind = ValueKinds.Of(name, value);
            PutEnum(kind);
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
                Put(BitConverter.DoubleToInt64Bits(Convert.ToDouble(value)));
                break;
            case ValueKind.DataType:
                PutEnum((DataType)value);
                break;
            default:
                Put(value as string ?? ((DataType)value).Name());
                break;
        }
    }
}
