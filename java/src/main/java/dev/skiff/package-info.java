/**
 * Runs PaddlePaddle models.
 *
 * <p>Load a {@link dev.skiff.Model}, and run it on {@link dev.skiff.Tensor}s. {@link dev.skiff.Ops}
 * runs single ops.
 *
 * <p>Models and tensors own native memory, which the garbage collector does not see: close them.
 * One that is forgotten is freed when it is collected. Closing is safe at any time and on any
 * thread, since calls that are under way keep what they use until they return. Closing twice is
 * harmless, and use after close throws {@link java.lang.IllegalStateException}.
 *
 * <p>Failures are {@link dev.skiff.SkiffException}s, and leave the objects involved usable.
 */
package dev.skiff;
