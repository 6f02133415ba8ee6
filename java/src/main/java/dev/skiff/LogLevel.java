package dev.skiff;

/** The weight of a message to {@link LoadOptions#log} or {@link SaveOptions#log}. */
public enum LogLevel {
  // The order is that of skiff::LogLevel.

  /** How the model will run. */
  INFO,
  /** Something is not as it was asked for, but the model works. */
  WARNING
}
