/**
 * Runs PaddlePaddle models.
 *
 * <p>Load a {@link dev.skiff.Model}, and run it on {@link dev.skiff.Tensor}s. {@link dev.skiff.Ops}
 * runs single ops, and {@link dev.skiff.GraphBuilder} joins ops and models into a new model. {@link
 * dev.skiff.Operator}s run on the named variables of a {@link dev.skiff.Scope}, and {@link
 * dev.skiff.Variables} reads and writes weights files.
 *
 * <p>Models, tensors, scopes and operators own native memory: close them, or let a {@link
 * dev.skiff.TensorScope} close the tensors. One that is forgotten is freed when it is collected.
 * Closing is safe at any time and on any thread, since calls that are under way keep what they use
 * until they return. Closing twice is harmless, and use after close throws {@link
 * java.lang.IllegalStateException}.
 *
 * <p>Failures are {@link dev.skiff.SkiffException}s, and leave the objects involved usable. If the
 * native library cannot be loaded, each call that needs it throws an {@link
 * java.lang.UnsatisfiedLinkError} that lists the places tried.
 */
package dev.skiff;
