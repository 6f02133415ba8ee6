// What only the library can do with an ONNX file. tests/onnx has the rest, through the command.
#include <sstream>

#include "absl/strings/str_replace.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

const std::filesystem::path kDigits = SourcePath("tools/demo/onnx/digits.onnx");

Tensor Classify(const Model& model) {
  return model.Run({{"image", Tensor::Load(SourcePath("tools/demo/images.npy"))}})[0];
}

::testing::AssertionResult ReadsDigitsAsPaddle(const Model& model) {
  return IsNear(Classify(model), Tensor::Load(SourcePath("tools/demo/probabilities.npy")));
}

TEST(Onnx, LoadsFromAPathFromBytesAndFromAStream) {
  const std::string bytes = ReadAll(kDigits);
  std::istringstream stream(bytes);
  std::istringstream nothing;
  EXPECT_TRUE(ReadsDigitsAsPaddle(Model::Load(kDigits.parent_path())));
  EXPECT_TRUE(ReadsDigitsAsPaddle(Model::FromBytes(BytesOf(bytes))));
  EXPECT_TRUE(ReadsDigitsAsPaddle(Model::FromStreams(stream, nothing)));
}

TEST(Onnx, FusesAsItsPaddleFormDoes) {
  const auto kernels_of = [](const std::filesystem::path& path) {
    std::vector<std::string> kernels;
    for (const auto& step : PlanOf(Model::Load(path))) {
      // The file computes a shape, and has a softmax of its own.
      if (!step.kernel.ends_with("<float32>") || step.kernel.starts_with("shape")) continue;
      kernels.push_back(absl::StrReplaceAll(step.kernel, {{"_strict", ""}}));
    }
    return kernels;
  };
  EXPECT_EQ(kernels_of(kDigits), kernels_of(SourcePath("tools/demo/pir")));
}

TEST(Onnx, HasWeightsThatCanBeReadAndReplaced) {
  const Model model = Model::Load(kDigits);
  ASSERT_FALSE(model.parameters().empty());
  const TensorInfo& weight = model.parameters().back();
  EXPECT_TRUE(IsSame(model.Parameter(weight.name),
                     Model::Load(SourcePath("tools/demo/pdmodel")).Parameter(weight.name)));
  const Model changed = model.WithParameters({{weight.name, Random(weight.shape)}});
  EXPECT_FALSE(ReadsDigitsAsPaddle(changed));
  EXPECT_TRUE(ReadsDigitsAsPaddle(model));
  const TempDir folder;
  changed.Save(folder.path() / "changed");
  EXPECT_TRUE(IsNear(Classify(Model::Load(folder.path())), Classify(changed)));
}

TEST(Onnx, IsNamedWhereWeightsShouldBe) {
  const std::string program = ReadAll(SourcePath("tools/demo/pir/digits.json"));
  EXPECT_TRUE(Fails([&] { Model::FromBytes(BytesOf(program), BytesOf(ReadAll(kDigits))); },
                    ErrorCode::kDataLoss, {"an ONNX model", "swapped"}));
}

TEST(Onnx, IsRefusedWhereverItIsCut) {
  const std::string bytes = ReadAll(kDigits);
  for (size_t size = 0; size < bytes.size(); size += size < 4000 ? 7 : 997) {
    EXPECT_TRUE(
        Fails([&] { Model::FromBytes(BytesOf(bytes).first(size)); }, ErrorCode::kDataLoss, {}))
        << size;
  }
}

}  // namespace
}  // namespace skiff::testing
