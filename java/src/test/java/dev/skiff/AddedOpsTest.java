package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import dev.skiff.SkiffException.Unimplemented;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try")
final class AddedOpsTest {
  @Test
  void aSchemaBecomesAnOpWithAGradient() {
    Path schema = Fixtures.DEMO.resolve("../../core/examples/soft_clip.pbtxt");
    assertEquals(List.of("soft_clip"), OpRegistry.registerOps(schema));
    assertEquals(
        List.of("soft_clip"), OpRegistry.registerOpText(OpRegistry.opDefText("soft_clip")));
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder()) {
      Tensor x = graph.input("x", DataType.FLOAT32, -1);
      Tensor y = graph.input("y", DataType.FLOAT32);
      Tensor clipped = Ops.callGrouped("soft_clip", Map.of("x", x)).get(0).get(0);
      Map<String, Tensor> gradients = graph.backward(Ops.multiply(clipped, y), y);
      assertEquals(Set.of("x"), gradients.keySet());
      try (Model model = graph.build(gradients)) {
        Outputs outputs = model.run(Tensor.of(new float[] {0, 1}, 2), Tensor.of(new float[] {4}));
        assertArrayEquals(new float[] {4, 1}, outputs.get("x").toFloatArray());
      }
      assertFails(Unimplemented.class, () -> graph.backward(Ops.cumprod(x)), "cumprod");
    }
  }

  @Test
  void faultsAreNamed() {
    assertFails(InvalidArgument.class, () -> OpRegistry.registerOpText("\ntipe: 1"), "schema:2");
    assertFails(NotFound.class, () -> OpRegistry.loadOpLibrary(Path.of("缺.so")), "缺.so");
    try (TensorScope scope = TensorScope.open();
        Model digits = Fixtures.digits()) {
      Map<String, Tensor> bias = Map.of("linear_0.b_0", Fixtures.noise(3));
      assertFails(InvalidArgument.class, () -> digits.withParameters(bias), "float32[10]");
    }
  }
}
