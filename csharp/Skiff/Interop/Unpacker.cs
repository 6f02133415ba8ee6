using System.Buffers.Binary;
using System.Collections.ObjectModel;
using System.Text;

namespace Skiff;

/// <summary>Reads one structure that native code wrote, as bindings/packet.h lays it out.</summary>
internal sealed class Unpacker
{
    private readonly byte[] _bytes;
    private int _next;

    private Unpacker(Slice copy) => _bytes = Wire.ToArray<byte>(copy);

    /// <summary>What reads a packet of one record, which <paramref name="unpack"/> takes.</summary>
    public static Func<Slice, T> One<T>(Func<Unpacker, T> unpack) => copy => unpack(new(copy));

    /// <summary>What reads a packet of a list of them.</summary>
    public static Func<Slice, IReadOnlyList<T>> Many<T>(Func<Unpacker, T> unpack) =>
        One<IReadOnlyList<T>>(packet => packet.TakeList(() => unpack(packet)));

    public static IReadOnlyDictionary<string, object> ToProperties(Slice copy)
    {
        var packet = new Unpacker(copy);
        return packet.TakeMap(packet.TakeValue).AsReadOnly();
    }

    public static Vocabulary ToVocabulary(Slice copy) => new Unpacker(copy).TakeVocabulary();

    public static IReadOnlyDictionary<string, Vocabulary> ToVocabularies(Slice copy)
    {
        var packet = new Unpacker(copy);
        return packet.TakeMap(packet.TakeVocabulary).AsReadOnly();
    }

    public static IReadOnlyDictionary<string, Tensor> ToTensorsByName(Slice copy)
    {
        var packet = new Unpacker(copy);
        return packet.TakeMap(() => Wire.Adopt(packet.TakeWord())).AsReadOnly();
    }

    public static OpDesc ToOpDesc(Slice copy)
    {
        var packet = new Unpacker(copy);
        return new OpDesc(
            packet.TakeText(),
            packet.TakeMap(packet.TakeTexts),
            packet.TakeMap(packet.TakeTexts),
            packet.TakeMap<object?>(packet.TakeValue));
    }

    public static Variable? ToOptionalVariable(Slice copy)
    {
        var packet = new Unpacker(copy);
        return packet.TakeFlag() ? packet.TakeVariable() : null;
    }

    public static IReadOnlyList<Variable> ToVariables(Slice copy)
    {
        var packet = new Unpacker(copy);
        return packet.TakeList(packet.TakeVariable);
    }

    public long TakeWord() => BinaryPrimitives.ReadInt64LittleEndian(Take(sizeof(long)));

    public int TakeInt() => (int)TakeWord();

    public bool TakeFlag() => TakeWord() != 0;

    public double TakeReal() => BitConverter.Int64BitsToDouble(TakeWord());

    public TimeSpan TakeDuration() => TimeSpan.FromTicks(TakeWord() / Wire.NanosecondsPerTick);

    public DataType TakeDataType() => (DataType)TakeInt();

    public string TakeText() => Encoding.UTF8.GetString(Take(TakeInt()));

    public long[] TakeShape() => [.. TakeList(TakeWord)];

    public ReadOnlyCollection<T> TakeList<T>(Func<T> takeMember) =>
        Enumerable.Range(0, TakeInt()).Select(_ => takeMember()).ToList().AsReadOnly();

    private ReadOnlySpan<byte> Take(int size) => _bytes.AsSpan((_next += size) - size, size);

    private IReadOnlyList<string> TakeTexts() => TakeList(TakeText);

    private Dictionary<string, T> TakeMap<T>(Func<T> takeValue)
    {
        Dictionary<string, T> entries = [];
        for (int left = TakeInt(); left > 0; left--)
        {
            entries[TakeText()] = takeValue();
        }
        return entries;
    }

    private Vocabulary TakeVocabulary() => new(TakeMap(TakeInt));

    private Variable TakeVariable() => (Variable)TakeValue();

    private object TakeValue() => (ValueKind)TakeInt() switch
    {
        ValueKind.Tensor => Wire.Adopt(TakeWord()),
        ValueKind.Vocabulary => TakeVocabulary(),
        ValueKind.Bool => TakeFlag(),
        ValueKind.Int => TakeWord(),
        ValueKind.Real => TakeReal(),
        ValueKind.Text => TakeText(),
        ValueKind.DataType => TakeDataType(),
        ValueKind.Ints => TakeList(TakeWord),
        ValueKind.Reals => TakeList(TakeReal),
        ValueKind.Texts => TakeTexts(),
        var kind => throw new InternalException($"native code gave a value of the kind {kind}"),
    };
}
