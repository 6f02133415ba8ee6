// Calls the echo ops and a Parrot, and prints what expected.txt holds.
using System.Text;
using Skiff;

Console.OutputEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
using var one = Tensor.Create([1], []);
using var two = Tensor.Create([2], []);
Print(Ops.Switch(one, []));
Print(Ops.Switch(
    one, [one, two], native: two, options: [two],
    @bool: false, @long: long.MaxValue, @double: 0.25, call: 2.0, @string: "模型 🚤",
    enumValue: Word.Null, @typeof: DataType.UInt8,
    ints: [], floats: [1.5], scalars: [long.MaxValue, 0.5], strings: ["", "🚤"],
    maybeBool: false, maybeInt: 0, maybeFloat: 0, maybeScalar: 0, maybeString: "",
    maybeEnum: Word.New, maybeDtype: DataType.Float64));
for (int code = 0; code < 13; code++)
{
    try
    {
        Ops.Throw(code, ["模型", " 🚤"]);
    }
    catch (OperationCanceledException failure)
    {
        Console.WriteLine($"Cancelled: {failure.Message}");
    }
    catch (SkiffException failure)
    {
        Console.WriteLine($"{failure.GetType().Name[..^"Exception".Length]}: {failure.Message}");
    }
}
Pipeline.Run();

static void Print(SwitchResult result)
{
    using (result)
    {
        Console.Write(Encoding.UTF8.GetString(result.Class.ToArray<byte>()));
        Console.WriteLine(
            $"gives [{string.Join(", ", result.Close)}] and [{string.Join(", ", result.Out)}]");
    }
}
