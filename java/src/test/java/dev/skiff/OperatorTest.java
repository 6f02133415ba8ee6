package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import dev.skiff.SkiffException.Unavailable;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class OperatorTest {
  private final TensorScope tensors = TensorScope.open();
  private final Scope scope = new Scope();

  OperatorTest() {
    scope.set("输入", Tensor.of(new float[] {1, 2, 3, 4}, 2, 2));
  }

  @AfterEach
  void close() {
    scope.close();
    tensors.close();
  }

  @Test
  void infersShapesRunsAndDescribesItself() {
    try (Operator sum = new Operator(unary("sum").attribute("axis", 1))) {
      assertEquals("[输出: float32[2]]", sum.inferShapes(scope).toString());
      assertFalse(scope.contains("输出"));
      sum.run(scope);
      assertArrayEquals(new float[] {3, 7}, scope.getTensor("输出").toFloatArray());
      assertEquals("sum(x = 输入; axis = 1) -> (out = 输出)", sum.toString());
      assertEquals(
          "sum(x = 输入: float32[2, 2]; axis = 1) -> (out = 输出: float32[2])", sum.debugString(scope));
    }
  }

  @Test
  void takesPaddlesNames() {
    try (Operator sum = new Operator(new OpDesc("sum").input("X", "输入", "输入").output("Out", "b"))) {
      assertEquals("add_n", sum.name());
      sum.run(scope, "cpu");
      assertArrayEquals(new float[] {2, 4, 6, 8}, scope.getTensor("b").toFloatArray());
    }
  }

  @Test
  void keepsItsOwnCopyOfEachKindOfAttribute() {
    assertKept(unary("cast"), "dtype", DataType.INT8, DataType.INT8);
    assertKept(unary("sum"), "keepdim", true, true);
    assertKept(unary("sum"), "axis", new int[] {0, 1}, List.of(0L, 1L));
    assertKept(unary("scale"), "bias", 1.5f, 1.5);
    assertKept(unary("scale"), "scale", (1L << 60) + 1, (1L << 60) + 1);
    assertKept(unary("nearest_interp"), "scale", List.of(1, 2.5), List.of(1.0, 2.5));
    assertKept(unary("nearest_interp"), "data_format", DataFormat.NHWC, "NHWC");
    assertKept(unary("sum"), "axis", null, null);
    OpDesc load = new OpDesc("load_combine").output("out", "a");
    assertKept(load, "file_path", "文件", "文件");
  }

  @Test
  void isCheckedWhenItIsMade() {
    assertFails(NotFound.class, () -> new Operator(new OpDesc("卷积")), "'卷积'");
    assertRefused(unary("add"), "'y' is missing");
    assertRefused(unary("softmax").attribute("轴", 1), "'轴'");
    assertRefused(unary("softmax").attribute("axis", 0.5), "0.5");
    assertRefused(unary("softmax").attribute("axis", 'c'), "Character");
    assertRefused(unary("sum").attribute("axis", scope.getTensor("输入")), "'axis' is a tensor");
  }

  @Test
  void aRunThatFailsSetsNothing() {
    try (Operator matmul = new Operator(unary("matmul").input("y", "权重"))) {
      assertFails(NotFound.class, () -> matmul.run(scope), "matmul", "'权重'");
      scope.set("权重", Tensor.allocate(DataType.FLOAT32, 3, 3));
      assertFails(InvalidArgument.class, () -> matmul.inferShapes(scope), "[3, 3]");
      assertFails(InvalidArgument.class, () -> matmul.run(scope), "[3, 3]");
      assertFails(InvalidArgument.class, () -> matmul.run(scope, "abacus"), "abacus");
      assertFails(Unavailable.class, () -> matmul.run(scope, "cuda:99"), "cuda");
      assertFalse(scope.contains("输出"));
    }
  }

  @Test
  void threadsShareAnOperatorAndAParent() throws Exception {
    OpDesc desc = new OpDesc("add").input("x", "total").input("y", "输入").output("out", "total");
    try (Operator add = new Operator(desc)) {
      Fixtures.onThreads(
          4,
          thread -> {
            try (Scope own = scope.newChild();
                Tensor start = Tensor.of(new float[] {thread})) {
              own.set("total", start);
              for (int i = 0; i < 100; i++) {
                add.run(own);
              }
              try (Tensor total = own.getTensor("total")) {
                assertEquals(thread + 400, total.toFloatArray()[3]);
              }
            }
          });
    }
  }

  @Test
  void closingDuringRunsIsSafe() throws Exception {
    for (int round = 0; round < 20; round++) {
      Operator exp = new Operator(unary("exp"));
      Scope child = scope.newChild();
      Runnable close = round % 2 == 0 ? exp::close : child::close;
      Fixtures.onThreads(
          4,
          thread ->
              assertFails(
                  IllegalStateException.class,
                  () -> {
                    for (int run = 0; ; run++) {
                      exp.run(child);
                      if (run == 20) {
                        close.run();
                      }
                    }
                  },
                  "is closed"));
      child.close();
      exp.close();
      assertEquals("closed operator", exp.toString());
    }
  }

  @Test
  void anyThreadMayAskTheRegistry() throws Exception {
    List<String> names = OpRegistry.names();
    assertTrue(names.containsAll(List.of("abs", "conv2d", "save_combine")));
    assertEquals(names.stream().sorted().collect(Collectors.toList()), names);
    Fixtures.onThreads(
        4,
        thread -> {
          for (String name : names) {
            assertTrue(OpRegistry.opDefText(name).contains("type: \"" + name + "\""), name);
          }
        });
    assertFails(NotFound.class, () -> OpRegistry.opDefText("卷积"), "卷积");
  }

  private static OpDesc unary(String type) {
    return new OpDesc(type).input("x", "输入").output("out", "输出");
  }

  private static void assertKept(OpDesc desc, String name, Object given, Object kept) {
    try (Operator op = new Operator(desc.attribute(name, given))) {
      desc.attribute(name, "changed");
      OpDesc copy = op.desc();
      assertEquals(kept, copy.attributes().get(name));
      assertEquals(
          List.of(desc.type(), desc.inputs(), desc.outputs()),
          List.of(copy.type(), copy.inputs(), copy.outputs()));
    }
  }

  private static void assertRefused(OpDesc desc, String words) {
    assertFails(InvalidArgument.class, () -> new Operator(desc), words);
  }
}
