package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a model holds besides one program: functions, properties, vocabularies and weights. */
final class FunctionsTest {
  private final TensorScope scope = TensorScope.open();
  private final Tensor x = Tensor.load(Fixtures.TAGGER.resolve("x.npy"));
  private final Model tagger = Model.load(Fixtures.TAGGER.resolve("files"));

  @AfterEach
  void close() {
    tagger.close();
    scope.close();
  }

  @Test
  void eachFunctionAgreesWithPaddleOnEachEngine() {
    assertEquals(List.of("forward", "hidden", "scaled", "tags"), tagger.functions());
    assertEquals("forward", tagger.function());
    for (Engine engine : Engine.values()) {
      LoadOptions options = new LoadOptions().engine(engine);
      try (Model model = Model.load(Fixtures.TAGGER.resolve("files"), options)) {
        for (String name : model.functions()) {
          try (Model function = model.function(name)) {
            assertEquals(name, function.function());
            assertAgrees(name, function.run(x).get(0));
          }
        }
      }
    }
    assertFails(NotFound.class, () -> tagger.function("标签"), "'标签'", "'tags'");
  }

  @Test
  void aFunctionIsClosedApartFromItsModel() {
    Model tags = tagger.function("tags");
    tagger.function("hidden").close();
    assertAgrees("forward", tagger.run(x).get(0));
    tagger.close();
    assertFails(IllegalStateException.class, () -> tagger.function("tags"), "Model is closed");
    assertArrayEquals(new long[] {-1, 5}, tags.outputs().get(0).shape());
    assertAgrees("tags", tags.runAsync(x).join().get(0));
    tags.close();
    tags.close();
    assertFails(IllegalStateException.class, () -> tags.parameter("linear_0.b_0"), "closed");
  }

  @Test
  void propertiesHaveJavasTypes() {
    assertEquals(
        Map.ofEntries(
            Map.entry("count", -(1L << 40)),
            Map.entry("labels", List.of("a", "b")),
            Map.entry("means", List.of(0.5, -1.0)),
            Map.entry("rate", 0.25),
            Map.entry("sizes", List.of(4L, 3L)),
            Map.entry("title", "étiquette")),
        tagger.properties());
    assertThrows(UnsupportedOperationException.class, tagger.properties()::clear);
  }

  @Test
  void readsAVocabularyThatPaddleWrote() {
    assertEquals(Map.of(), tagger.vocabularies());
    try (Model model = Model.load(Fixtures.WITH_VOCABULARY)) {
      assertEquals(Map.of("a_vocabulary", Map.of("[PAD]", 0, "船", 7)), model.vocabularies());
    }
  }

  @Test
  void parametersAreCopiesOfTheWeights() {
    assertEquals(6, tagger.parameters().size());
    assertEquals("linear_0.w_0: float32[4, 3]", tagger.parameters().get(1).toString());
    tagger.parameter("linear_0.b_0").floats().put(0, 100);
    Tensor weight = tagger.parameter("linear_0.w_0");
    Tensor bias = tagger.parameter("linear_0.b_0");
    assertFails(NotFound.class, () -> tagger.parameter("权重"), "'权重'");
    tagger.close();
    assertAgrees("hidden", Ops.add(Ops.matmul(x, weight), bias));
  }

  @Test
  void withoutItsSourceAModelOnlyRuns() {
    LoadOptions options = new LoadOptions().keepSource(false);
    try (Model lean = Model.load(Fixtures.TAGGER.resolve("files"), options)) {
      assertAgrees("forward", lean.run(x).get(0));
      assertFails(InvalidArgument.class, () -> lean.parameter("linear_0.b_0"), "keep_source");
    }
  }

  private static void assertAgrees(String function, Tensor actual) {
    Tensor expected = Tensor.load(Fixtures.TAGGER.resolve(function + ".npy"));
    assertArrayEquals(expected.toFloatArray(), actual.toFloatArray(), 1e-5f);
  }
}
