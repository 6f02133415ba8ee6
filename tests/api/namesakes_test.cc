// A folder with a program of the same name in each format.
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;
using enum ModelFormat;

// x * factor + 1, where the ones are `count` weights.
Model WideAffine(float factor, int64_t count = 4096) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {1});
  return graph.Build({{"y", ops::Add(ops::Scale(x, {.scale = factor}), ops::Full({count}, 1))}});
}

double AtOne(const fs::path& path) {
  return AsDoubles(Model::Load(path).Run({ops::Full({1}, 1)})[0])[0];
}

TEST(Namesakes, ThatDifferAreAnErrorWhoseAdviceWorks) {
  const TempDir folder;
  WideAffine(2).Save(folder.path() / "m", {kPdmodel});
  WideAffine(3).Save(folder.path() / "m", {kJson});
  const auto expect_ambiguity = [&] {
    for (const char* name : {"", "m", "m.pdiparams"}) {
      const std::vector<std::string> words = {"ambiguous", "m.pdmodel", "m.json"};
      const fs::path path = folder.path() / name;
      EXPECT_TRUE(Fails([&] { Model::Load(path); }, ErrorCode::kInvalidArgument, words));
      EXPECT_TRUE(Fails([&] { Inspect(path); }, ErrorCode::kInvalidArgument, words));
    }
  };
  expect_ambiguity();
  EXPECT_EQ(AtOne(folder.path() / "m.pdmodel"), 3);
  EXPECT_EQ(AtOne(folder.path() / "m.json"), 4);
  // The newer one may be of a version that Skiff cannot read.
  fs::resize_file(folder.path() / "m.json", 100);
  expect_ambiguity();
  fs::remove(folder.path() / "m.json");
  EXPECT_EQ(AtOne(folder.path()), 3);
}

TEST(Namesakes, TheOneThatFitsTheWeightsLoads) {
  const TempDir old;
  WideAffine(2, /*count=*/5000).Save(old.path() / "m", {kPdmodel});
  const TempDir folder;
  WideAffine(3).Save(folder.path() / "m", {kJson});
  fs::copy(old.path() / "m.pdmodel", folder.path());
  EXPECT_EQ(AtOne(folder.path()), 4);
}

TEST(Namesakes, ThatComputeAlikeLoad) {
  const TempDir built;
  for (const ModelFormat format : {kJson, kPdmodel})
    WideAffine(2).Save(built.path() / "m", {format});
  EXPECT_EQ(AtOne(built.path()), 3);

  const TempDir tagger;
  const Model model = Model::Load(SourcePath(kTaggerFiles));
  for (const ModelFormat format : {kJson, kPdmodel}) model.Save(tagger.path() / "m", {format});
  EXPECT_EQ(Model::Load(tagger.path()).functions(), model.functions());
}

TEST(Namesakes, AConversionIntoOtherOpsLoads) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {1});
  const TempDir folder;
  graph.Build({{"y", ops::Copysign(ops::Full({1}, -2), x)}}).Save(folder.path() / "m", {kJson});
  Model::Load(folder.path()).Save(folder.path() / "m", {kPdmodel});
  EXPECT_EQ(AtOne(folder.path()), 2);
}

TEST(Namesakes, SettingsInJsonAreNone) {
  const TempDir folder;
  const fs::path settings = folder.Write("m.json", R"({"threshold": 0.5})");
  WideAffine(2).Save(folder.path() / "m", {kPdmodel});
  EXPECT_EQ(AtOne(folder.path()), 3);
  EXPECT_EQ(ReadAll(settings), R"({"threshold": 0.5})");
}

}  // namespace
}  // namespace skiff::testing
