namespace Skiff;

/// <summary>The upper half of a <see cref="float"/>, for storage.</summary>
/// <param name="Bits">The sign, eight bits of exponent and seven of fraction.</param>
public readonly record struct BFloat16(ushort Bits)
{
    /// <summary>Rounds to nearest, ties to even.</summary>
    public static unsafe explicit operator BFloat16(float value)
    {
        uint word = *(uint*)&value;
        uint rounded = float.IsNaN(value) ? 0x7FC0 : (word + 0x7FFF + ((word >> 16) & 1)) >> 16;
        return new BFloat16((ushort)rounded);
    }

    /// <summary>Is exact.</summary>
    public static unsafe explicit operator float(BFloat16 value)
    {
        uint word = (uint)value.Bits << 16;
        return *(float*)&word;
    }

    /// <summary>The number, the same in every culture.</summary>
    public override string ToString() => FormattableString.Invariant($"{(float)this}");
}
