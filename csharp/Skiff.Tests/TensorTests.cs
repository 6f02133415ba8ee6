namespace Skiff.Tests;

internal static class TensorTests
{
    public static void CopiesEveryDataTypeInAndOut()
    {
        AssertHolds("bool[2] [true, false]", DataType.Bool, true, false);
        AssertHolds<sbyte>("int8[2] [-1, 2]", DataType.Int8, -1, 2);
        AssertHolds<byte>("uint8[2] [255, 2]", DataType.UInt8, 255, 2);
        AssertHolds<short>("int16[2] [-300, 2]", DataType.Int16, -300, 2);
        AssertHolds("int32[2] [-70000, 2]", DataType.Int32, -70000, 2);
        AssertHolds("int64[1] [-9223372036854775808]", DataType.Int64, long.MinValue);
        AssertHolds("float16[1] [1.75]", DataType.Float16, (Half)1.75);
        AssertHolds("bfloat16[1] [0.5]", DataType.BFloat16, (BFloat16)0.5f);
        AssertHolds("float32[2] [-0.5, 2.5]", DataType.Float32, -0.5f, 2.5f);
        AssertHolds("float64[2] [0.1, 2.5]", DataType.Float64, 0.1, 2.5);
    }

    public static void SplitsRowsIntoSequences()
    {
        using var rows = Tensor.Create<long>([7, 8, 9], [3, 1]);
        using var ragged = rows.WithLod([0, 2], [0, 1, 3]);
        Assert.Same<long>([0, 2], ragged.Lod[0]);
        Assert.Same<long>([0, 1, 3], ragged.Lod[1]);
        Assert.Same<long>([7, 8, 9], ragged.ToArray<long>());
        Assert.Equal(0, rows.Lod.Count);
        Assert.Throws<InvalidArgumentException>(() => rows.WithLod([0, 4]), "end at 4");
    }

    public static void BFloat16RoundsAsTheCoreDoes()
    {
        float[] values = [1.00390625f, 1.01171875f, -3.14159f, float.MaxValue, float.NaN];
        using var floats = Tensor.Create(values, [values.Length]);
        using var rounded = Ops.Cast(floats, DataType.BFloat16);
        Assert.Same<BFloat16>(
            rounded.ToArray<BFloat16>(), Array.ConvertAll(values, value => (BFloat16)value));
        Assert.Equal(-2.5f, (float)(BFloat16)(-2.5f));
    }

    public static void HasScalarsAndEmptyTensors()
    {
        using var scalar = Tensor.Create([7], []);
        Assert.Equal((0, 1L), (scalar.Rank, scalar.Length));
        using var empty = Tensor.Allocate(DataType.Float32, [0, 5_000_000_000]);
        Assert.Same([0, 5_000_000_000], empty.Shape);
        Assert.Equal(0, empty.ToArray<float>().Length);
    }

    public static void CopiesToASpan()
    {
        using var tensor = Tensor.Create([1, 2], [2]);
        int[] destination = [9, 9, 9];
        tensor.CopyTo<int>(destination);
        Assert.Same<int>([1, 2, 9], destination);
        Assert.Throws<ArgumentException>(() => tensor.CopyTo<int>(new int[1]));
    }

    public static void RefusesWhatDoesNotFit()
    {
        using var ints = Tensor.Create([1], []);
        Assert.Throws<InvalidArgumentException>(() => ints.ToArray<float>(), "int32", "float32");
        Assert.Throws<InvalidArgumentException>(() => Tensor.Create([1], [2, 2]), "int32[2, 2]");
        Assert.Throws<InvalidArgumentException>(() => Tensor.Create([1m], []), "Decimal");
        Assert.Throws<InvalidArgumentException>(() => Tensor.Allocate(DataType.Bool, [-1]), "-1");
        Assert.Throws<InvalidArgumentException>(() => Tensor.Allocate((DataType)264, []), "264");
    }

    public static void SavesAndLoads()
    {
        using var folder = new TempFolder();
        string file = folder.PathOf("张量.npy");
        Assert.Throws<NotFoundException>(() => Tensor.Load(file), "张量.npy");
        using var saved = Tensor.Create([1L, 2L], [2, 1]);
        Assert.Throws<FileAccessException>(() => saved.Save(folder.Root), "模型 🚤");
        saved.Save(file);
        using var loaded = Tensor.Load(file);
        Assert.Equal("int64[2, 1] [[1], [2]]", loaded.ToString());
    }

    // The text is the core's own reading of the elements.
    private static void AssertHolds<T>(string text, DataType type, params T[] values)
        where T : unmanaged
    {
        using var tensor = Tensor.Create(values, [values.Length]);
        Assert.Equal(text, tensor.ToString());
        Assert.Equal((type, "cpu"), (tensor.DataType, tensor.Device));
        Assert.Same<T>(values, tensor.ToArray<T>());
    }
}
