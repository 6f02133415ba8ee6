package dev.skiff;

import static dev.skiff.Fixtures.DEMO;
import static dev.skiff.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.skiff.SkiffException.DataLoss;
import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ModelTest {
  private static final Path PROGRAM = DEMO.resolve("pdmodel/digits.pdmodel");
  private static final Path WEIGHTS = DEMO.resolve("pdmodel/digits.pdiparams");

  @ParameterizedTest
  @ValueSource(strings = {"pdmodel", "pdmodel/digits", "pir", "pir/digits.json"})
  void agreesWithPaddle(String path) {
    try (Model model = Model.load(DEMO.resolve(path))) {
      assertAgreesWithPaddle(model);
    }
  }

  @Test
  void loadsFromBytesWithOptions() throws IOException {
    LoadOptions options = new LoadOptions().threads(1).optimize(false);
    try (Model model =
        Model.load(Files.readAllBytes(PROGRAM), Files.readAllBytes(WEIGHTS), options)) {
      assertAgreesWithPaddle(model);
    }
    assertFails(
        InvalidArgument.class, () -> Model.load(PROGRAM, options.device("abacus")), "abacus");
  }

  @Test
  void loadsFromAFolderOfAnyName(@TempDir Path temp) throws IOException {
    Path folder = Files.createDirectory(temp.resolve("模型 🚤"));
    Files.copy(PROGRAM, folder.resolve("digits.pdmodel"));
    Files.copy(WEIGHTS, folder.resolve("digits.pdiparams"));
    try (Model model = Model.load(folder)) {
      assertAgreesWithPaddle(model);
    }
  }

  @Test
  void describesItself() {
    try (Model model = Fixtures.digits()) {
      assertEquals(List.of(new TensorInfo("image", DataType.FLOAT32, -1, 1, 8, 8)), model.inputs());
      assertEquals("image: float32[-1, 1, 8, 8]", model.inputs().get(0).toString());
      assertEquals(1, model.outputs().size());
      assertArrayEquals(new long[] {-1, 10}, model.outputs().get(0).shape());
    }
  }

  @Test
  void runsByNameAndByPosition() {
    try (Model model = Fixtures.digits();
        Tensor images = Fixtures.images();
        Outputs named = model.run(Map.of("image", images));
        Outputs placed = model.run(images)) {
      assertArrayEquals(named.get(0).toFloatArray(), placed.get(0).toFloatArray());
      assertSame(named.get(0), named.get(model.outputs().get(0).name()));
      assertFails(NotFound.class, () -> named.get("nothing"), "nothing", named.name(0));
    }
  }

  @Test
  void namesAMissingFile() {
    assertFails(NotFound.class, () -> Model.load(Path.of("no 模型 🚤")), "no 模型 🚤");
  }

  @Test
  void namesACutFile(@TempDir Path folder) throws IOException {
    byte[] weights = Files.readAllBytes(WEIGHTS);
    Files.copy(PROGRAM, folder.resolve("cut.pdmodel"));
    Files.write(folder.resolve("cut.pdiparams"), Arrays.copyOf(weights, weights.length / 2));
    assertFails(DataLoss.class, () -> Model.load(folder), "cut.pdiparams");
  }

  @Test
  void refusesWrongInputsAndStaysUsable() {
    try (Model model = Fixtures.digits();
        Tensor images = Fixtures.images();
        Tensor flat = Tensor.allocate(DataType.FLOAT32, 64);
        Tensor integers = Tensor.allocate(DataType.INT64, 1, 1, 8, 8)) {
      assertFails(InvalidArgument.class, () -> model.run(Map.of("图像", images)), "'图像'", "'image'");
      assertFails(InvalidArgument.class, () -> model.run(flat), "'image'", "[64]");
      assertFails(InvalidArgument.class, () -> model.run(integers), "int64", "float32");
      assertFails(InvalidArgument.class, () -> model.run(), "'image' is missing");
      assertFails(NullPointerException.class, () -> model.run(images, null));
      assertAgreesWithPaddle(model);
    }
  }

  private static void assertAgreesWithPaddle(Model model) {
    try (Tensor images = Fixtures.images();
        Tensor expected = Tensor.load(DEMO.resolve("probabilities.npy"));
        Outputs outputs = model.run(Map.of("image", images))) {
      assertArrayEquals(expected.shape(), outputs.get(0).shape());
      assertArrayEquals(expected.toFloatArray(), outputs.get(0).toFloatArray(), 1e-5f);
    }
  }
}
