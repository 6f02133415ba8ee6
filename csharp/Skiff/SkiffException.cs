namespace Skiff;

/// <summary>A failure, of one of the derived kinds. The objects involved stay usable.</summary>
/// <remarks>A cancelled run throws <see cref="OperationCanceledException"/> instead.</remarks>
public abstract class SkiffException : Exception
{
    private protected SkiffException(string message) : base(message) { }

    // The numbers are those of skiff::ErrorCode.
    internal static Exception FromNative(int code, string message) => code switch
    {
        0 => new InvalidArgumentException(message),
        1 => new NotFoundException(message),
        2 => new DataLossException(message),
        3 => new UnimplementedException(message),
        4 => new ResourceExhaustedException(message),
        5 => new OperationCanceledException(message),
        6 => new DeadlineExceededException(message),
        7 => new UnavailableException(message),
        8 => new FileAccessException(message),
        _ => new InternalException(message),
    };
}

/// <summary>An input, option or attribute is wrong.</summary>
public sealed class InvalidArgumentException : SkiffException
{
    internal InvalidArgumentException(string message) : base(message) { }
}

/// <summary>There is no such file, op or output.</summary>
public sealed class NotFoundException : SkiffException
{
    internal NotFoundException(string message) : base(message) { }
}

/// <summary>A file is damaged, or is not what it should be.</summary>
public sealed class DataLossException : SkiffException
{
    internal DataLossException(string message) : base(message) { }
}

/// <summary>A model is sound, but uses something that Skiff lacks.</summary>
public sealed class UnimplementedException : SkiffException
{
    internal UnimplementedException(string message) : base(message) { }
}

/// <summary>Native memory ran out, or reached its limit.</summary>
public sealed class ResourceExhaustedException : SkiffException
{
    internal ResourceExhaustedException(string message) : base(message) { }
}

/// <summary>A run took longer than its <see cref="RunOptions.Timeout"/>.</summary>
public sealed class DeadlineExceededException : SkiffException
{
    internal DeadlineExceededException(string message) : base(message) { }
}

/// <summary>A device cannot be used.</summary>
public sealed class UnavailableException : SkiffException
{
    internal UnavailableException(string message) : base(message) { }
}

/// <summary>The system refused to read or write a file.</summary>
public sealed class FileAccessException : SkiffException
{
    internal FileAccessException(string message) : base(message) { }
}

/// <summary>A fault in Skiff.</summary>
public sealed class InternalException : SkiffException
{
    internal InternalException(string message) : base(message) { }
}
