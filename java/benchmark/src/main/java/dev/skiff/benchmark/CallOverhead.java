package dev.skiff.benchmark;

import dev.skiff.DataType;
import dev.skiff.GraphBuilder;
import dev.skiff.LoadOptions;
import dev.skiff.Model;
import dev.skiff.Ops;
import dev.skiff.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The cost of a call, on a model that gives its input's shape and so does the same work at any
 * size. tools/bench/call_overhead.cc times the same model from C++.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class CallOverhead {
  @Param({"1", "16777216"})
  public int elements;

  private Model model;
  private FloatBuffer buffer;
  private Tensor input;

  @Setup
  public void build() {
    try (GraphBuilder graph = new GraphBuilder();
        Tensor x = graph.input("x", DataType.FLOAT32, -1);
        Tensor shape = Ops.shape(x)) {
      model = graph.build(Map.of("shape", shape), new LoadOptions().threads(1));
    }
    buffer =
        ByteBuffer.allocateDirect(elements * Float.BYTES)
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer();
    input = Tensor.wrap(buffer, elements);
  }

  @TearDown
  public void close() {
    input.close();
    model.close();
  }

  @Benchmark
  public void run() {
    model.run(input).close();
  }

  @Benchmark
  public void wrapAndRun() {
    try (Tensor wrapped = Tensor.wrap(buffer, elements)) {
      model.run(wrapped).close();
    }
  }
}
