package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.InvalidArgument;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try")
final class GraphBuilderTest {
  @Test
  void putsOpsAroundALoadedModel() {
    Model reader;
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder();
        Model digits = Fixtures.digits()) {
      Tensor bytes = graph.input("bytes", DataType.UINT8, -1, 1, 8, 8);
      Tensor image = Ops.divide(Ops.cast(bytes, DataType.FLOAT32), Tensor.of(new float[] {255}));
      reader = graph.build(Map.of("digit", Ops.argmax(digits.run(image).get(0))));
    }
    try (reader;
        TensorScope scope = TensorScope.open()) {
      Tensor bytes =
          Ops.cast(Ops.scale(Fixtures.images(), new Ops.ScaleOptions().scale(255)), DataType.UINT8);
      assertEquals("[bytes: uint8[-1, 1, 8, 8]]", reader.inputs().toString());
      assertArrayEquals(
          Tensor.load(Fixtures.DEMO.resolve("labels.npy")).toLongArray(),
          reader.run(bytes).get("digit").toLongArray());
    }
  }

  @Test
  void outputsKeepTheOrderOfTheMap() {
    try (TensorScope scope = TensorScope.open();
        GraphBuilder graph = new GraphBuilder()) {
      Tensor x = graph.input("x", DataType.FLOAT32);
      Map<String, Tensor> outputs = new LinkedHashMap<>();
      outputs.put("sum", Ops.add(x, x));
      outputs.put("product", Ops.multiply(x, x));
      try (Model model = graph.build(outputs)) {
        assertEquals(
            "[float32[] 6, float32[] 9]", model.run(Tensor.of(new float[] {3})).toString());
        assertTrue(model.inputs().get(0).hasRank());
      }
    }
  }

  @Test
  void aRankMayBeUnknown() {
    try (Model model = Fixtures.modelOf(2, Ops::squeeze)) {
      assertFalse(model.outputs().get(0).hasRank());
      assertEquals("y: float32 of any rank", model.outputs().get(0).toString());
    }
  }

  @Test
  void aSymbolicTensorHasOnlyADataType() {
    GraphBuilder graph = new GraphBuilder();
    try (Tensor x = graph.input("x", DataType.FLOAT32, 2)) {
      assertTrue(x.isSymbolic());
      assertEquals("symbolic float32", x.toString());
      assertFails(InvalidArgument.class, x::floats, "symbolic");
      assertFails(InvalidArgument.class, () -> graph.input("x", DataType.INT8), "'x'");
      graph.close();
      graph.close();
      assertFails(
          IllegalStateException.class, () -> graph.build(Map.of("y", x)), "GraphBuilder is closed");
    }
  }
}
