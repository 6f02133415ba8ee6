package dev.skiff;

import java.util.List;
import java.util.function.Function;

/** A failure, of one of the kinds nested here. The objects involved stay usable. */
@SuppressWarnings("serial") // The serial form may change between releases.
public abstract class SkiffException extends RuntimeException {
  // The order is that of skiff::ErrorCode.
  private static final List<Function<String, SkiffException>> KINDS =
      Lists.of(
          InvalidArgument::new,
          NotFound::new,
          DataLoss::new,
          Unimplemented::new,
          ResourceExhausted::new,
          Cancelled::new,
          DeadlineExceeded::new,
          Unavailable::new,
          FileAccess::new,
          Internal::new);

  private SkiffException(String message) {
    super(message);
  }

  /** Native code calls this, and throws the result. */
  static SkiffException fromNative(int code, byte[] message) {
    return KINDS.get(code).apply(Wire.toText(message));
  }

  /** An input, option or attribute is wrong. */
  public static final class InvalidArgument extends SkiffException {
    InvalidArgument(String message) {
      super(message);
    }
  }

  /** There is no such file, op or output. */
  public static final class NotFound extends SkiffException {
    NotFound(String message) {
      super(message);
    }
  }

  /** A file is damaged, or is not what it should be. */
  public static final class DataLoss extends SkiffException {
    DataLoss(String message) {
      super(message);
    }
  }

  /** A model is sound, but uses something that Skiff lacks. */
  public static final class Unimplemented extends SkiffException {
    Unimplemented(String message) {
      super(message);
    }
  }

  /** Native memory ran out, or reached its limit. */
  public static final class ResourceExhausted extends SkiffException {
    ResourceExhausted(String message) {
      super(message);
    }
  }

  /** The work was cancelled. */
  public static final class Cancelled extends SkiffException {
    Cancelled(String message) {
      super(message);
    }
  }

  /** The work ran past its deadline. */
  public static final class DeadlineExceeded extends SkiffException {
    DeadlineExceeded(String message) {
      super(message);
    }
  }

  /** A device cannot be used. */
  public static final class Unavailable extends SkiffException {
    Unavailable(String message) {
      super(message);
    }
  }

  /** The system refused to read or write a file. */
  public static final class FileAccess extends SkiffException {
    FileAccess(String message) {
      super(message);
    }
  }

  /** A fault in Skiff. */
  public static final class Internal extends SkiffException {
    Internal(String message) {
      super(message);
    }
  }
}
