package dev.skiff;

import static dev.skiff.Fixtures.assertClosed;
import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.skiff.SkiffException.DataLoss;
import dev.skiff.SkiffException.FileAccess;
import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import dev.skiff.SkiffException.Unavailable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("try")
final class VariablesTest {
  private static final Vocabulary WORDS = Vocabulary.of(Map.of("船", 7, "🚤", -1, "a\0b", 0));
  private static final LoadVariablesOptions BOTH =
      new LoadVariablesOptions().kinds(VariableKind.TENSOR, VariableKind.VOCABULARY);

  @TempDir Path folder;
  private final TensorScope scope = TensorScope.open();
  private final Tensor rows = Tensor.of(new float[] {1, 2, 3}, 3).withLod(new long[] {0, 1, 3});

  @AfterEach
  void close() {
    scope.close();
  }

  @Test
  void filesAndMemoryHoldTheSameVariables() throws IOException {
    Path path = folder.resolve("新的/权重.pdiparams");
    Variables.save(path, List.of(rows, WORDS));
    byte[] bytes = Variables.saveToBytes(List.of(rows, WORDS));
    assertArrayEquals(Files.readAllBytes(path), bytes);
    for (Variables loaded : List.of(Variables.load(path, BOTH), Variables.load(bytes, BOTH))) {
      assertArrayEquals(rows.toFloatArray(), loaded.getTensor(0).toFloatArray());
      assertArrayEquals(rows.lod(), loaded.getTensor(0).lod());
      assertEquals(WORDS, loaded.getVocabulary(1));
      assertFails(InvalidArgument.class, () -> loaded.getTensor(1), "1 is not a tensor");
      assertFails(InvalidArgument.class, () -> loaded.getVocabulary(0), "0 is not a vocabulary");
    }
  }

  @Test
  void rewritesPaddlesWeightsByteForByte() throws IOException {
    Path weights = Fixtures.DEMO.resolve("pir/digits.pdiparams");
    assertArrayEquals(Files.readAllBytes(weights), Variables.saveToBytes(Variables.load(weights)));
  }

  @Test
  void float16NarrowsOnlyFloats() {
    List<Tensor> tensors = List.of(rows, Tensor.of(new int[] {2049}));
    SaveVariablesOptions narrow = new SaveVariablesOptions().fp16(true);
    for (Variables loaded :
        List.of(
            Variables.load(Variables.saveToBytes(tensors, narrow)),
            Variables.load(
                Variables.saveToBytes(tensors), new LoadVariablesOptions().fp16(true)))) {
      assertEquals("[float16[3] [1, 2, 3], int32[] 2049]", loaded.toString());
    }
    List<Tensor> large = List.of(Tensor.of(new float[] {70000}));
    assertFails(InvalidArgument.class, () -> Variables.saveToBytes(large, narrow), "70000");
  }

  @Test
  void overwritesUnlessToldNotTo() {
    Path path = folder.resolve("权重");
    SaveVariablesOptions keep = new SaveVariablesOptions().overwrite(false);
    Variables.save(path, List.of(rows), keep);
    assertFails(FileAccess.class, () -> Variables.save(path, List.of(rows, rows), keep), "权重");
    assertEquals(1, Variables.load(path).size());
    Variables.save(path, List.of(rows, rows));
    assertEquals(2, Variables.load(path).size());
  }

  @Test
  void saysWhatIsWrong() {
    byte[] bytes = Variables.saveToBytes(List.of(rows));
    assertFails(NotFound.class, () -> Variables.load(folder.resolve("没有")), "没有");
    assertFails(DataLoss.class, () -> Variables.load(Arrays.copyOf(bytes, bytes.length - 1)));
    assertFails(DataLoss.class, () -> Variables.load(bytes, BOTH));
    assertFails(
        Unavailable.class,
        () -> Variables.load(bytes, new LoadVariablesOptions().device("cuda:99")));
    assertFails(Unavailable.class, () -> Tensor.allocate("cuda:99", DataType.INT32, 2), "cuda:99");
    assertFails(InvalidArgument.class, () -> Variables.saveToBytes(List.of()));
    assertFails(
        InvalidArgument.class, () -> Variables.saveToBytes(List.of(new Variable() {})), "neither");
    assertFails(InvalidArgument.class, () -> Vocabulary.of(Map.of("\uD83D", 5)), "id 5");
    rows.close();
    assertFails(IllegalStateException.class, () -> Variables.saveToBytes(List.of(rows)), "closed");
  }

  @Test
  void loadedTensorsBelongToTheListAndToATensorScope() {
    byte[] bytes = Variables.saveToBytes(List.of(rows, WORDS));
    Variables dropped;
    Variables kept;
    try (TensorScope inner = TensorScope.open()) {
      dropped = Variables.load(bytes, BOTH);
      kept = inner.keep(Variables.load(bytes, BOTH));
    }
    assertClosed(dropped.getTensor(0));
    assertEquals(3, kept.getTensor(0).size());
    kept.close();
    kept.close();
    assertClosed(kept.getTensor(0));
    assertEquals(7, kept.getVocabulary(1).get("船"));
  }

  @Test
  void aModelReachesFilesOnlyIfAllowed() {
    Path path = folder.resolve("输入");
    Ops.SaveCombineOptions toFile = new Ops.SaveCombineOptions().filePath(path.toString());
    try (GraphBuilder graph = new GraphBuilder()) {
      Tensor x = graph.input("x", DataType.FLOAT32, -1);
      Map<String, Tensor> outputs = Map.of("y", Ops.saveCombine(List.of(x), toFile));
      assertFails(InvalidArgument.class, () -> graph.build(outputs), "save_combine");
      try (Model model = graph.build(outputs, new LoadOptions().allowFileAccess(true))) {
        model.run(rows);
      }
    }
    assertArrayEquals(rows.toFloatArray(), Variables.load(path).getTensor(0).toFloatArray());
  }
}
