// Asks for a card that no machine has. The error tells how far Skiff got.
using Skiff;

try
{
    Tensor.Allocate(DataType.Float32, [1]).CopyTo("cuda:99");
    return 0;
}
catch (UnavailableException error)
{
    Console.WriteLine(error.Message);
    return 1;
}
