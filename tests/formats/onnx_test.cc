// What only the library can do with an ONNX file. tests/onnx has the rest, through the command.
#include <sstream>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

const std::filesystem::path kDigits = SourcePath("tools/demo/onnx/digits.onnx");

Tensor Classify(const Model& model) {
  return model.Run({{"image", Tensor::Load(SourcePath("tools/demo/images.npy"))}})[0];
}

::testing::AssertionResult AgreesWithPaddle(const Model& model) {
  return IsNear(Classify(model), Tensor::Load(SourcePath("tools/demo/probabilities.npy")));
}

TEST(Onnx, LoadsFromAPathFromBytesAndFromAStream) {
  const std::string bytes = ReadAll(kDigits);
  std::istringstream stream(bytes);
  std::istringstream nothing;
  EXPECT_TRUE(AgreesWithPaddle(Model::Load(kDigits.parent_path())));
  EXPECT_TRUE(AgreesWithPaddle(Model::FromBytes(BytesOf(bytes))));
  EXPECT_TRUE(AgreesWithPaddle(Model::FromStreams(stream, nothing)));
}

TEST(Onnx, RunsOnTheKernelsOfItsPaddleForm) {
  const auto kernels_of = [](const std::filesystem::path& path) {
    std::vector<std::string> kernels;
    for (const auto& step : PlanOf(path)) kernels.push_back(step.kernel);
    return kernels;
  };
  EXPECT_EQ(kernels_of(kDigits), kernels_of(SourcePath("tools/demo/pir")));
}

TEST(Onnx, HasWeightsThatCanBeReadAndReplaced) {
  const Model model = Model::Load(kDigits);
  const TensorInfo& weight = model.parameters().back();
  EXPECT_TRUE(IsSame(model.Parameter(weight.name),
                     Model::Load(SourcePath("tools/demo/pdmodel")).Parameter(weight.name)));
  const Model changed = model.WithParameters({{weight.name, Random(weight.shape)}});
  EXPECT_FALSE(AgreesWithPaddle(changed));
  EXPECT_TRUE(AgreesWithPaddle(model));
  const TempDir folder;
  changed.Save(folder.path() / "changed");
  EXPECT_TRUE(IsNear(Classify(Model::Load(folder.path())), Classify(changed)));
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
