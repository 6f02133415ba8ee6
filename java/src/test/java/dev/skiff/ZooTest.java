package dev.skiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfEnvironmentVariable(named = "SKIFF_MODEL_ZOO", matches = ".+")
final class ZooTest {
  @Test
  void feedsRaggedSequences() {
    try (Model model = Model.load(Path.of(System.getenv("SKIFF_MODEL_ZOO"), "trained", "lac_seg"));
        Tensor words = Tensor.of(new long[] {5, 90, 31, 5, 90, 31}, 6, 1);
        Tensor twice = words.withLod(new long[] {0, 3, 6});
        Outputs outputs = model.run(twice)) {
      assertEquals(1, model.inputs().get(0).lodLevel());
      assertArrayEquals(twice.lod(), outputs.get(0).lod());
      assertEquals(outputs.get(0).longs().limit(3), outputs.get(0).longs().position(3));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ppocrv3_det_ch, receipt",
    "ppocrv3_det_ch, sheet",
    "ppocr_v2.0_rec_en_number, word",
    "ppocr_v2.0_rec_en_number, batch_of_wide"
  })
  void givesTheSameBitsAsTheCommand(String name, String example, @TempDir Path results)
      throws Exception {
    Path zoo = Path.of(System.getenv("SKIFF_MODEL_ZOO"));
    Path folder = zoo.resolve("trained").resolve(name);
    Path input = zoo.resolve(Path.of("cases", name, example, "inputs", "x.npy"));
    Process command =
        new ProcessBuilder(
                System.getProperty("skiff.command"),
                "run",
                folder.toString(),
                "--input",
                "x=" + input,
                "--output-dir",
                results.toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertEquals(0, command.waitFor());

    try (Model model = Model.load(folder);
        Tensor x = Tensor.load(input);
        Outputs outputs = model.run(Map.of("x", x));
        Tensor expected = Tensor.load(results.resolve("0.npy"))) {
      assertArrayEquals(expected.shape(), outputs.get(0).shape());
      assertArrayEquals(expected.toByteArray(), outputs.get(0).toByteArray());
    }
  }
}
