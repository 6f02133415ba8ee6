package dev.skiff;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a test in a {@link ChildJvm}, where it must pass and print nothing. */
final class OwnJvm implements InvocationInterceptor {
  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Exception {
    invocation.skip();
    new ChildJvm()
        .options(
            "-XX:MaxDirectMemorySize=4g") // Or the JVM would collect for direct buffers itself.
        .start(OwnJvm.class, call.getTargetClass().getName(), call.getExecutable().getName())
        .assertSilentSuccess();
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Class<?> tests = Class.forName(args[0]);
    tests.getDeclaredMethod(args[1]).invoke(tests.getDeclaredConstructor().newInstance());
  }
}
