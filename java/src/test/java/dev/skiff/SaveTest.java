package dev.skiff;

import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.FileAccess;
import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.Unimplemented;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SaveTest {
  @TempDir Path folder;
  private final TensorScope scope = TensorScope.open();

  @AfterEach
  void close() {
    scope.close();
  }

  @Test
  void savesInEachFormat() {
    Map<ModelFormat, String> programs =
        Map.of(ModelFormat.PDMODEL, "数字🚤.pdmodel", ModelFormat.JSON, "数字🚤.json");
    try (Model model = Fixtures.digits()) {
      programs.forEach(
          (format, program) -> {
            Path own = folder.resolve(format.name());
            model.save(own.resolve("数字🚤"), new SaveOptions().format(format));
            try (Model saved = Model.load(own.resolve(program))) {
              assertEquals(model.inputs(), saved.inputs());
              assertArrayEquals(
                  floatsOf(model.run(Fixtures.images())),
                  floatsOf(saved.run(Fixtures.images())),
                  1e-5f);
            }
          });
    }
  }

  @Test
  void byDefaultAModelKeepsItsFormatAndAllThatItHolds() {
    for (Path source : List.of(Fixtures.TAGGER.resolve("files"), Fixtures.WITH_VOCABULARY)) {
      Path prefix = folder.resolve(source.getFileName()).resolve("copy");
      try (Model model = Model.load(source)) {
        model.save(prefix);
        try (Model saved = Model.load(prefix)) {
          assertEquals(model.functions(), saved.functions());
          assertEquals(model.properties(), saved.properties());
          assertEquals(model.vocabularies(), saved.vocabularies());
          assertEquals(model.parameters(), saved.parameters());
        }
      }
    }
    assertTrue(Files.exists(folder.resolve("files/copy.tags.json")));
    assertTrue(Files.exists(folder.resolve("vocabulary/copy.pdmodel")));
  }

  @Test
  void float16ReportsTheWeightThatItCannotHold() {
    List<String> log = new ArrayList<>();
    Tensor small = Tensor.of(new float[] {1, 2}, 2);
    Tensor large = Tensor.of(new float[] {3, 70000}, 2);
    try (Model model = Fixtures.modelOf(1, x -> Ops.add(Ops.multiply(x, small), large))) {
      model.save(
          folder.resolve("m"),
          new SaveOptions().fp16(true).log((level, text) -> log.add(level + " " + text)));
    }
    assertEquals(1, log.size());
    assertTrue(log.get(0).matches("WARNING .*70000.*"), log::toString);
    try (Model saved = Model.load(folder)) {
      assertEquals(
          "[constant_0: float16[2], constant_1: float32[2]]", saved.parameters().toString());
      assertArrayEquals(new float[] {4, 70004}, floatsOf(saved.run(small)));
    }
  }

  @Test
  void saysWhyItCannotSave() throws IOException {
    Path prefix = folder.resolve("m");
    Path file = Files.createFile(folder.resolve("文件"));
    Model model = Fixtures.modelOf(1, x -> Ops.cumprod(x, new Ops.CumprodOptions().reverse(true)));
    SaveOptions asPdmodel = new SaveOptions().format(ModelFormat.PDMODEL);
    assertFails(Unimplemented.class, () -> model.save(prefix, asPdmodel), "cumprod");
    assertFails(FileAccess.class, () -> model.save(file.resolve("m")), "文件");
    model.close();
    assertFails(IllegalStateException.class, () -> model.save(prefix), "Model is closed");
    try (Model lean = Fixtures.modelOf(1, Ops::relu, new LoadOptions().keepSource(false))) {
      assertFails(InvalidArgument.class, () -> lean.save(prefix), "keep_source");
    }
  }
}
