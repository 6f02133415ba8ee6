// Usage: Consumer FOLDER. It prints what expected.txt holds.
using System.Text;
using Example.Plugins;
using Skiff;
using Skiff.Plugins;

foreach (string name in new[] { "libmy_ops.so", "libplain_c.so", "libtest_ops.so" })
{
    OpRegistry.LoadOpLibrary(Path.Combine(args[0], name));
}
var x = Tensor.Create([4f, 0, 1], [3]);
var sums = MyOps.DecayedSum(x, decay: 0.5);
Console.WriteLine(string.Concat(Ops.Call("repeat_rows", ("x", sums))[0].ToArray<float>()));

var result = TestOps.Switch(
    x, [x, x], native: x, call: 2.5, @string: "s", enumValue: Word.Null, ints: [], maybeInt: 0,
    maybeEnum: Word.New, maybeDtype: DataType.Float64);
Console.WriteLine(Encoding.UTF8.GetString(result.Class.ToArray<byte>()) + result.Out.Count);
try
{
    TestOps.Misbehave(x, Misdeed.InTask);
}
catch (InternalException failure)
{
    Console.WriteLine(failure.Message);
}
