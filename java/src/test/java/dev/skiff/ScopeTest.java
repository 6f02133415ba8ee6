package dev.skiff;

import static dev.skiff.Fixtures.assertClosed;
import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try")
final class ScopeTest {
  private static final Vocabulary WORDS = Vocabulary.of(Map.of("船", 7));

  private final TensorScope tensors = TensorScope.open();
  private final Scope scope = new Scope();

  @AfterEach
  void close() {
    scope.close();
    tensors.close();
  }

  @Test
  void readsItsAncestorsAndWritesItself() {
    scope.set("权重", Tensor.of(new int[] {1}));
    scope.set("🚤", WORDS);
    assertEquals(List.of("权重", "🚤"), scope.names());
    assertEquals(Optional.empty(), scope.parent());
    try (Scope child = scope.newChild();
        Scope parent = child.parent().orElseThrow()) {
      assertEquals(WORDS, child.getVocabulary("🚤"));
      assertEquals(Optional.of(WORDS), child.find("🚤"));
      assertFalse(child.erase("权重"));

      child.set("权重", Tensor.of(new int[] {2}));
      assertEquals(List.of("权重"), child.names());
      assertEquals("int32[] 2", child.find("权重").orElseThrow().toString());
      assertEquals("int32[] 1", parent.getTensor("权重").toString());
      assertTrue(child.erase("权重"));
      assertTrue(child.contains("权重"));
    }
  }

  @Test
  void saysWhatIsWrong() {
    scope.set("words", WORDS);
    assertFalse(scope.contains("没有"));
    assertEquals(Optional.empty(), scope.find("没有"));
    assertFails(NotFound.class, () -> scope.getTensor("没有"), "'没有'");
    assertFails(InvalidArgument.class, () -> scope.getTensor("words"), "not a tensor");
    assertFails(InvalidArgument.class, () -> scope.set("", WORDS), "name");
    assertThrows(NullPointerException.class, () -> scope.set("x", null));
    try (GraphBuilder graph = new GraphBuilder()) {
      Tensor symbolic = graph.input("x", DataType.FLOAT32);
      assertFails(InvalidArgument.class, () -> scope.set("x", symbolic), "symbolic");
    }
  }

  @Test
  void sharesATensorsElementsButCopiesABuffers() {
    Tensor own = Tensor.of(new float[] {1});
    FloatBuffer buffer =
        ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).asFloatBuffer();
    scope.set("own", own);
    scope.set("wrapped", Tensor.wrap(buffer.put(0, 1)));
    own.floats().put(0, 2);
    buffer.put(0, 2);
    assertEquals("float32[] 2", scope.getTensor("own").toString());
    assertEquals("float32[] 1", scope.getTensor("wrapped").toString());
  }

  @Test
  void everythingMayBeClosedInAnyOrder() {
    Tensor read;
    try (TensorScope inner = TensorScope.open()) {
      scope.set("a", Tensor.of(new int[] {1}));
      read = scope.getTensor("a");
    }
    assertClosed(read);
    assertFails(IllegalStateException.class, () -> scope.set("b", read), "Tensor is closed");

    Scope child = scope.newChild();
    scope.close();
    scope.close();
    assertFails(IllegalStateException.class, scope::names, "Scope is closed");
    Tensor survivor = child.getTensor("a");
    child.close();
    assertEquals("int32[] 1", survivor.toString());
  }
}
