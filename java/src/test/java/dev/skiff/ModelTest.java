package dev.skiff;

import static dev.skiff.Fixtures.DEMO;
import static dev.skiff.Fixtures.assertFails;
import static dev.skiff.Fixtures.floatsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.skiff.SkiffException.DataLoss;
import dev.skiff.SkiffException.InvalidArgument;
import dev.skiff.SkiffException.NotFound;
import dev.skiff.SkiffException.ResourceExhausted;
import dev.skiff.SkiffException.Unimplemented;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
  @ValueSource(
      strings = {"pdmodel", "pdmodel/digits", "pir", "pir/digits.json", "onnx/digits.onnx"})
  void agreesWithPaddle(String path) {
    try (Model model = Model.load(DEMO.resolve(path))) {
      assertAgreesWithPaddle(model);
    }
  }

  @Test
  void loadsOnnxFromBytesAndFromAStream() throws IOException {
    Path file = DEMO.resolve("onnx/digits.onnx");
    try (InputStream stream = Files.newInputStream(file);
        Model fromStream = Model.load(stream);
        Model fromBytes = Model.load(Files.readAllBytes(file))) {
      assertAgreesWithPaddle(fromStream);
      assertAgreesWithPaddle(fromBytes);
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
  void loadsFromStreams() throws IOException {
    try (InputStream program = Files.newInputStream(PROGRAM);
        InputStream weights = Files.newInputStream(WEIGHTS);
        Model model = Model.load(program, weights)) {
      assertAgreesWithPaddle(model);
      assertEquals(-1, weights.read());
      assertFails(
          NullPointerException.class, () -> Model.load(program, (InputStream) null), "weights");
    }
    assertFails(
        InvalidArgument.class, () -> Model.load(Path.of(URI.create("jrt:/java.base"))), "stream");
  }

  @Test
  void logsHowItWasPrepared() {
    List<String> lines = new ArrayList<>();
    LoadOptions options =
        new LoadOptions().threads(1000).log((level, text) -> lines.add(level + " " + text));
    Model.load(PROGRAM, options).close();
    assertTrue(lines.get(0).startsWith("WARNING 1000 threads"), lines::toString);
    assertTrue(lines.get(1).matches("INFO .*" + Skiff.cpuInstructionSet() + ".*"), lines::toString);

    options.log(
        (level, text) -> {
          throw new ArithmeticException("the log's own");
        });
    assertFails(ArithmeticException.class, () -> Model.load(PROGRAM, options), "the log's own");
  }

  @Test
  void keepsToAMemoryLimit() {
    try (Model model = Model.load(PROGRAM, new LoadOptions().memoryLimit(1 << 20));
        Tensor many = Tensor.allocate(DataType.FLOAT32, 10_000, 1, 8, 8)) {
      assertFails(ResourceExhausted.class, () -> model.run(many), "limit");
      assertAgreesWithPaddle(model);
    }
  }

  @Test
  void rowsOfABatchEqualTheRowsAlone() {
    try (Model model = Fixtures.digits();
        Tensor images = Fixtures.images()) {
      float[] batch = floatsOf(model.run(images));
      for (int row = 0; row < 10; row++) {
        try (Tensor image =
            Tensor.wrap(images.floats().position(64 * row).limit(64 * row + 64), 1, 1, 8, 8)) {
          assertArrayEquals(
              Arrays.copyOfRange(batch, 10 * row, 10 * row + 10), floatsOf(model.run(image)));
        }
      }
    }
  }

  @Test
  void anotherShapeInBetweenChangesNothing() {
    try (Model model = Fixtures.digits();
        Tensor a = Fixtures.noise(3, 1, 8, 8);
        Tensor b = Fixtures.noise(200, 1, 8, 8)) {
      float[] first = floatsOf(model.run(a));
      model.run(b).close();
      assertArrayEquals(first, floatsOf(model.run(a)));
    }
  }

  @Test
  void namesUnknownOpsInFull(@TempDir Path folder) throws IOException {
    String op = "算子🚤_from_the_future";
    String program = Files.readString(DEMO.resolve("pir/digits.json"));
    Files.writeString(folder.resolve("digits.json"), program.replace("1.softmax", "1." + op));
    Files.copy(DEMO.resolve("pir/digits.pdiparams"), folder.resolve("digits.pdiparams"));
    assertFails(Unimplemented.class, () -> Model.load(folder), op);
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
      assertEquals(
          List.of(new TensorInfo("image", DataType.FLOAT32, new long[] {-1, 1, 8, 8}, true, 0)),
          model.inputs());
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
