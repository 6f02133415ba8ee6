namespace Skiff;

/// <summary>The results of one run, in the order of <see cref="Model.Outputs"/>.</summary>
public sealed class Outputs : TensorList
{
    private readonly IReadOnlyList<TensorInfo> _infos;

    internal Outputs(
        IReadOnlyList<TensorInfo> infos,
        IReadOnlyList<Tensor> tensors,
        IReadOnlyList<OpTime> profile)
        : base(tensors) => (_infos, Profile) = (infos, profile);

    /// <summary>
    /// The time of each op, in the order in which they ran. It is empty unless
    /// <see cref="RunOptions.Profile"/> was set.
    /// </summary>
    public IReadOnlyList<OpTime> Profile { get; }

    /// <summary>The output of that name.</summary>
    /// <exception cref="NotFoundException">Lists the outputs that there are.</exception>
    public Tensor this[string name]
    {
        get
        {
            for (int index = 0; index < Count; index++)
            {
                if (GetName(index) == name)
                {
                    return this[index];
                }
            }
            string names = string.Join(", ", _infos.Select(info => $"'{info.Name}'"));
            throw new NotFoundException($"there is no output '{name}'; the model gives {names}");
        }
    }

    /// <summary>The name of the output at <paramref name="index"/>.</summary>
    public string GetName(int index) => _infos[index].Name;
}
