namespace Skiff;

/// <summary>How <see cref="Variables"/> are to be saved.</summary>
public sealed record SaveVariablesOptions
{
    /// <summary>
    /// If false, a file that exists throws <see cref="FileAccessException"/>, and stays as it is.
    /// </summary>
    public bool Overwrite { get; init; } = true;

    /// <summary>
    /// Stores floats as float16, and other tensors as they are. A finite value that would become
    /// infinite throws <see cref="InvalidArgumentException"/>.
    /// </summary>
    public bool Fp16 { get; init; }
}

/// <summary>How <see cref="Variables"/> are to be loaded.</summary>
public sealed record LoadVariablesOptions
{
    /// <summary>
    /// What the file holds, which it does not say itself. Empty means any number of tensors.
    /// </summary>
    public IReadOnlyList<VariableKind> Kinds { get; init; } = [];

    /// <summary>
    /// Gives floats as float16, on the terms of <see cref="SaveVariablesOptions.Fp16"/>.
    /// </summary>
    public bool Fp16 { get; init; }

    /// <summary>Where the tensors are to be, named as for <see cref="LoadOptions.Device"/>.</summary>
    public string Device { get; init; } = "cpu";
}
