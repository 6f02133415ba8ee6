namespace Skiff;

/// <summary>The type of a tensor's elements.</summary>
public enum DataType
{
    // The order is that of skiff::DataType.

    /// <summary>Elements are <see cref="bool"/>.</summary>
    Bool,
    /// <summary>Elements are <see cref="sbyte"/>.</summary>
    Int8,
    /// <summary>Elements are <see cref="byte"/>.</summary>
    UInt8,
    /// <summary>Elements are <see cref="short"/>.</summary>
    Int16,
    /// <summary>Elements are <see cref="int"/>.</summary>
    Int32,
    /// <summary>Elements are <see cref="long"/>.</summary>
    Int64,
    /// <summary>Elements are <c>Half</c>.</summary>
    Float16,
    /// <summary>Elements are <see cref="Skiff.BFloat16"/>.</summary>
    BFloat16,
    /// <summary>Elements are <see cref="float"/>.</summary>
    Float32,
    /// <summary>Elements are <see cref="double"/>.</summary>
    Float64,
}

internal static class DataTypes
{
    /// <summary>The name that NumPy and Paddle use, such as "float32".</summary>
    public static string Name(this DataType type) => type.ToString().ToLowerInvariant();

    /// <summary>The data type whose elements are <typeparamref name="T"/>.</summary>
    public static DataType Of<T>() where T : unmanaged => default(T) switch
    {
        bool => DataType.Bool,
        sbyte => DataType.Int8,
        byte => DataType.UInt8,
        short => DataType.Int16,
        int => DataType.Int32,
        long => DataType.Int64,
#if NET
        Half => DataType.Float16,
#endif
        BFloat16 => DataType.BFloat16,
        float => DataType.Float32,
        double => DataType.Float64,
        _ => throw new InvalidArgumentException($"tensors cannot hold {typeof(T)}"),
    };
}
