#include <set>
#include <thread>

#include "core/base/file.h"
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;
using enum ErrorCode;
using enum ModelFormat;
using ::testing::UnorderedElementsAre;

fs::path Demo(const std::string& file) { return SourcePath("tools/demo/" + file); }

::testing::AssertionResult ReadsDigits(const Model& model, double tolerance = 1e-5) {
  return IsNear(model.Run({Tensor::Load(Demo("images.npy"))})[0],
                Tensor::Load(Demo("probabilities.npy")), tolerance);
}

std::vector<std::string> FilesIn(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(folder))
    names.push_back(file.filename().string());
  return names;
}

// x * factor + factor, where the program holds the one and the weights file the other.
Model Affine(float factor) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {1});
  const Tensor addend = Tensor::Of(std::vector<float>(4096, factor), {4096});
  return graph.Build({{"y", ops::Add(ops::Scale(x, {.scale = factor}), addend)}});
}

float AtOne(const Model& model) {
  return model.Run({Tensor::Of<float>({1}, {1})})[0].ToVector<float>()[0];
}

class SaveAs : public ::testing::TestWithParam<ModelFormat> {
 protected:
  Model Resaved(const Model& model, bool fp16 = false) const {
    model.Save(folder.path() / "model", {GetParam(), fp16});
    return Model::Load(folder.path());
  }

  TempDir folder;
};

INSTANTIATE_TEST_SUITE_P(Formats, SaveAs, ::testing::Values(kPdmodel, kJson));

TEST_P(SaveAs, KeepsResultsNamesAndWeights) {
  for (const std::string layout : {"pdmodel", "pir"}) {
    const Model original = Model::Load(Demo(layout));
    const Model saved = Resaved(original);
    EXPECT_TRUE(ReadsDigits(saved));
    EXPECT_EQ(saved.inputs()[0].name, "image");
    EXPECT_EQ(saved.inputs()[0].shape, original.inputs()[0].shape);
    EXPECT_EQ(saved.outputs()[0].name, original.outputs()[0].name);
    EXPECT_EQ(saved.outputs()[0].shape, original.outputs()[0].shape);
    EXPECT_TRUE(ReadAll(folder.path() / "model.pdiparams") ==
                ReadAll(Demo(layout + "/digits.pdiparams")));
  }
}

TEST_P(SaveAs, InlinesTheModelsThatAGraphCalls) {
  const Model digits = Model::Load(Demo("pdmodel"));
  GraphBuilder graph;
  const Tensor image = graph.Input("image", DataType::kFloat32, {-1, 1, 8, 8});
  const Tensor twice = ops::Add(digits.Run({image})[0], digits.Run({image})[0]);
  const Model saved = Resaved(graph.Build({{"scores", ops::Scale(twice, {.scale = 0.5})}}));
  EXPECT_TRUE(ReadsDigits(saved));
  EXPECT_EQ(saved.parameters().size(), digits.parameters().size());
}

TEST_P(SaveAs, KeepsWeightsApartThatShareAName) {
  const TempDir other;
  Affine(2).Save(other.path() / "two");
  Affine(3).Save(other.path() / "three");
  GraphBuilder graph;
  const Tensor x = graph.Input("constant_0", DataType::kFloat32, {1});
  const Tensor product = ops::Multiply(Model::Load(other.path() / "two").Run({x})[0],
                                       Model::Load(other.path() / "three").Run({x})[0]);
  EXPECT_EQ(AtOne(Resaved(graph.Build({{"y", product}}))), 24);
}

TEST_P(SaveAs, GivesEachOutputItsName) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kInt64, {2});
  const Tensor sum = ops::Add(x, Tensor::Of<int64_t>({(int64_t{1} << 60) + 1}, {}));
  const Tensor constant = Random({3, 2});
  const Tensor input = Tensor::Of<int64_t>({1, 2}, {2});
  const Outputs outputs =
      Resaved(graph.Build({{"x", x}, {"feed", x}, {"tmp_0", sum}, {"é\"\n", sum}, {"c", constant}}))
          .Run({input});
  EXPECT_TRUE(IsSame(outputs["x"], input));
  EXPECT_TRUE(IsSame(outputs["feed"], input));
  EXPECT_EQ(outputs["tmp_0"].ToVector<int64_t>()[1], (int64_t{1} << 60) + 3);
  EXPECT_TRUE(IsSame(outputs["é\"\n"], outputs["tmp_0"]));
  EXPECT_TRUE(IsSame(outputs["c"], constant));
}

TEST_P(SaveAs, Float16HalvesTheWeights) {
  const Model saved = Resaved(Model::Load(Demo("pir")), /*fp16=*/true);
  EXPECT_TRUE(ReadsDigits(saved, 1e-3));
  for (const TensorInfo& weight : saved.parameters()) EXPECT_EQ(weight.dtype, DataType::kFloat16);
  EXPECT_LT(fs::file_size(folder.path() / "model.pdiparams"),
            fs::file_size(Demo("pir/digits.pdiparams")) * 0.52);
}

TEST_P(SaveAs, AWeightTooLargeForFloat16StaysAndIsReported) {
  std::vector<std::string> warnings;
  Affine(70000).Save(folder.path() / "model",
                     {GetParam(), /*fp16=*/true,
                      [&](LogLevel, std::string_view text) { warnings.emplace_back(text); }});
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("'constant_0'"), HasSubstr("70000"))));
  EXPECT_EQ(AtOne(Model::Load(folder.path())), 140000);
}

TEST_P(SaveAs, KeepsEveryFunctionOverOneWeightsFile) {
  const TempDir source;
  for (const char* name : {"net.json", "net.again.json"})
    source.Write(name, ReadAll(Demo("pir/digits.json")));
  source.Write("net.pdiparams", ReadAll(Demo("pir/digits.pdiparams")));
  source.Write("net.meta", "\x0a\x0b\x0a\x05Net.n\x10\x02\x20\x07");
  const Model saved = Resaved(Model::Load(source.path()));
  EXPECT_THAT(saved.functions(), ElementsAre("again", "forward"));
  EXPECT_TRUE(ReadsDigits(saved.Function("again")));
  EXPECT_EQ(saved.properties().at("n"), Property(int64_t{7}));
  EXPECT_EQ(FilesIn(folder.path()).size(), 4);
}

TEST(Save, ByDefaultCopiesTheFilesEvenIfTheyAreGone) {
  const TempDir folder;
  fs::copy(Demo("pdmodel"), folder.path() / "old");
  const Model model = Model::Load(folder.path() / "old");
  // Windows may keep a folder for as long as a file in it is open.
  for (const auto& file : fs::directory_iterator(folder.path() / "old")) fs::remove(file);
  model.Save(folder.path() / "new/deeper/m.pdmodel");
  EXPECT_TRUE(ReadAll(folder.path() / "new/deeper/m.pdmodel") ==
              ReadAll(Demo("pdmodel/digits.pdmodel")));
  EXPECT_TRUE(ReadsDigits(Model::Load(folder.path() / "new/deeper")));
}

TEST(Save, NamesEveryOpThatTheFormatLacksAndWritesNothing) {
  const TempDir folder;
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kInt32, {4});
  const Model model =
      graph.Build({{"y", ops::Cumprod(ops::BitwiseLeftShift(x, x), {.reverse = true})}});
  EXPECT_TRUE(Fails([&] { model.Save(folder.path() / "m", {kPdmodel}); }, kUnimplemented,
                    {"2 ops", "bitwise_left_shift", "cumprod", "'reverse'"}));
  EXPECT_THAT(FilesIn(folder.path()), ElementsAre());
  model.Save(folder.path() / "m");
  EXPECT_THAT(FilesIn(folder.path()), ElementsAre("m.json"));
}

TEST(Save, SaysWhatIsWrongWithTheRequest) {
  const TempDir folder;
  const Model model = Affine(2);
  EXPECT_TRUE(Fails([&] { model.Save(folder.path() / ""); }, kInvalidArgument,
                    {"lacks a name", "inference"}));
  EXPECT_TRUE(Fails([&] { model.Save(folder.Write("file", "") / "m"); }, kFileAccess,
                    {(fs::path("file") / "m").string(), "folder"}));
  const Model forgetful = Model::Load(Demo("pir"), {.keep_source = false});
  EXPECT_TRUE(
      Fails([&] { forgetful.Save(folder.path() / "m"); }, kInvalidArgument, {"keep_source"}));

  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {1, 1, 8, 8});
  EXPECT_TRUE(Fails([&] { graph.Build({{"y", forgetful.Run({x})[0]}}).Save(folder.path() / "m"); },
                    kInvalidArgument, {"keep_source"}));
  EXPECT_TRUE(
      Fails([&] { graph.Build({{"x", ops::Relu(x)}}).Save(folder.path() / "m", {kPdmodel}); },
            kInvalidArgument, {"output 'x'", "share its name"}));
  EXPECT_TRUE(Fails([&] { graph.Build({{"\xFF", x}}).Save(folder.path() / "m"); }, kUnimplemented,
                    {"UTF-8"}));
}

TEST(Save, BothFormatsMayShareOneWeightsFile) {
  const TempDir folder;
  fs::copy(Demo("pir"), folder.path());
  const fs::path prefix = folder.path() / "digits";
  const Model model = Model::Load(prefix);
  EXPECT_TRUE(Fails([&] { model.Save(prefix, {kPdmodel, /*fp16=*/true}); }, kInvalidArgument,
                    {"digits.pdiparams", "another prefix"}));
  EXPECT_TRUE(Fails([&] { Model::Load(Demo("pir")).Save(prefix, {kPdmodel, /*fp16=*/true}); },
                    kInvalidArgument, {"digits.json", "another prefix"}));
  model.Save(prefix, {kPdmodel});
  EXPECT_TRUE(ReadsDigits(Model::Load(folder.path())));
  EXPECT_TRUE(ReadsDigits(Model::Load(folder.path() / "digits.json")));
  EXPECT_TRUE(ReadsDigits(Model::Load(folder.path() / "digits.pdmodel")));
}

TEST(Save, LeavesNothingOfTheModelThatItReplaces) {
  const TempDir folder;
  const fs::path prefix = folder.path() / "m";
  Affine(2).Save(prefix);
  folder.Write("m.meta", ReadAll(SourcePath(kTaggerFiles) / "model.meta"));
  folder.Write("m.pdiparams.info", "\x80\x02}.");
  folder.Write(".skiff-1-0.tmp", "what a killed save left");
  fs::copy(folder.path() / "m.json", folder.path() / "m.other.json");
  EXPECT_TRUE(Fails([&] { Affine(3).Save(prefix); }, kInvalidArgument, {"m.other.json"}));
  EXPECT_EQ(AtOne(Model::Load(prefix)), 4);
  fs::remove(folder.path() / "m.other.json");
  Affine(3).Save(prefix);
  EXPECT_THAT(FilesIn(folder.path()), UnorderedElementsAre("m.json", "m.pdiparams"));
}

TEST_P(SaveAs, SparesAFileThatIsNoModels) {
  const std::string program = GetParam() == kJson ? "notes.json" : "notes.pdmodel";
  const std::string weights = ReadAll(Demo("pir/digits.pdiparams"));
  const std::pair<std::string, std::string> strangers[] = {
      {"notes.meta", "guid: 7"},
      {"notes.meta", ReadAll(SourcePath(kTaggerFiles) / "model.meta")},
      {"notes.pdiparams", weights},
      {"notes.saving", "for a rainy day"},
      {program, R"({"mine": true})"}};
  for (const auto& [name, contents] : strangers) {
    const TempDir notes;
    notes.Write(name, contents);
    EXPECT_TRUE(Fails([&] { Affine(2).Save(notes.path() / "notes", {GetParam()}); },
                      kInvalidArgument, {name, "another prefix"}));
    EXPECT_THAT(ContentsOf(notes.path()), ElementsAre(::testing::Pair(name, contents)));
  }

  const fs::path prefix = folder.path() / "notes";
  const fs::path harmless = folder.Write("notes.pdiparams.info", "mine");
  for (const float factor : {2, 3}) Affine(factor).Save(prefix, {GetParam()});
  EXPECT_EQ(ReadAll(harmless), "mine");
  const fs::path beside_a_model = folder.Write("notes.meta", "guid: 7");
  EXPECT_TRUE(
      Fails([&] { Affine(2).Save(prefix, {GetParam()}); }, kInvalidArgument, {"notes.meta"}));
  EXPECT_EQ(ReadAll(beside_a_model), "guid: 7");
}

TEST(Save, NeverChangesTheFilesThatTheModelCameFrom) {
  SKIP_ON_WINDOWS(kNeedsLinks);
  const ModelFolder folder(kTaggerFiles);
  folder.Write("model.pdiparams.info", "\x80\x02}.");
  const TempDir links;
  fs::create_directory_symlink(folder.path(), links.path() / "folder");
  fs::create_symlink(folder / "model.pdiparams", links.path() / "soft.pdiparams");
  fs::create_hard_link(folder / "model.pdiparams", links.path() / "hard.pdiparams");
  const auto before = ContentsOf(folder.path());
  const Model model = Model::Load(folder.path());
  const Model tuned = model.WithParameters({{"linear_0.b_0", ops::Full({3}, 7)}});
  for (const fs::path& prefix :
       {folder / "model", folder / "./model.json", folder / "model.tags",
        links.path() / "folder/model", links.path() / "soft", links.path() / "hard"}) {
    for (const Model& saved : {model, tuned}) {
      EXPECT_TRUE(Fails([&] { saved.Save(prefix, {kJson, /*fp16=*/true}); }, kInvalidArgument,
                        {"would overwrite", "loaded from"}))
          << prefix;
    }
  }
  // It would drop the weights that no function uses.
  EXPECT_TRUE(Fails([&] { model.Save(folder / "model"); }, kInvalidArgument, {"model.pdiparams"}));
  EXPECT_TRUE(ContentsOf(folder.path()) == before);

  tuned.Save(folder / "model");
  EXPECT_TRUE(IsSame(Model::Load(folder.path()).Parameter("linear_0.b_0"), ops::Full({3}, 7)));
}

TEST(Save, AGraphDoesNotRoundTheOnlyWeightsOfAModelThatItCalls) {
  const ModelFolder folder("tools/demo/pir");
  const auto before = ContentsOf(folder.path());
  GraphBuilder graph;
  const Tensor image = graph.Input("image", DataType::kFloat32, {-1, 1, 8, 8});
  const Model wrapper = graph.Build({{"scores", Model::Load(folder.path()).Run({image})[0]}});
  EXPECT_TRUE(Fails([&] { wrapper.Save(folder / "digits", {.fp16 = true}); }, kInvalidArgument,
                    {"would overwrite"}));
  EXPECT_TRUE(ContentsOf(folder.path()) == before);
  wrapper.Save(folder / "digits");
  EXPECT_EQ(Model::Load(folder.path()).outputs()[0].name, "scores");
}

TEST(Save, InPlaceAndWithNoChangeTouchesNothing) {
  const ModelFolder folder("tools/demo/pir");
  folder.Write("digits.pdiparams.info", "\x80\x02}.");
  const auto before = ContentsOf(folder.path());
  Model::Load(folder.path()).Save(folder / "digits");
  EXPECT_TRUE(ContentsOf(folder.path()) == before);
}

TEST(Save, AFullDiskLeavesTheOldModel) {
  SKIP_ON_WINDOWS(kNeedsLimits);
  const TempDir folder;
  Affine(2).Save(folder.path() / "m");
  const Model larger = Model::Load(Demo("pir"));
  const auto save = [&] {
    LimitFileSize(4096);
    std::_Exit(
        Fails([&] { larger.Save(folder.path() / "m"); }, kFileAccess, {"m.json", "cannot write"})
            ? 0
            : 1);
  };
  EXPECT_EXIT(save(), ::testing::ExitedWithCode(0), "");
  EXPECT_EQ(AtOne(Model::Load(folder.path())), 4);
  EXPECT_THAT(FilesIn(folder.path()), UnorderedElementsAre("m.json", "m.pdiparams"));
}

// One of two models, whole; a mixture would give 5.
::testing::AssertionResult IsOneOfThemOrRefused(const fs::path& prefix) {
  try {
    const float result = AtOne(Model::Load(prefix));
    return ::testing::AssertionResult(result == 4 || result == 6) << result;
  } catch (const Error& error) {
    return ::testing::AssertionResult(::testing::Value(error.what(), HasSubstr("save")))
           << error.what();
  }
}

TEST_P(SaveAs, AKillAtAnyPointLeavesOneWholeModelAndNothingElse) {
  if (!KillAt(0, [] {})) GTEST_SKIP() << "this process may not trace another";
  const fs::path prefix = folder.path() / "m";
  const Model models[] = {Affine(2), Affine(3)};
  const std::string program = GetParam() == kJson ? "m.json" : "m.pdmodel";
  const fs::path paths[] = {folder.path(), prefix, folder.path() / program};
  std::set<float> results;
  bool was_killed = true;
  for (int stop = 0; was_killed; ++stop) {
    SCOPED_TRACE(stop);
    if (!results.contains(4) || results.contains(6)) models[0].Save(prefix, {GetParam()});
    folder.Write("m.meta", ReadAll(SourcePath(kTaggerFiles) / "model.meta"));
    was_killed = KillAt(stop, [&] { models[1].Save(prefix, {GetParam()}); });
    const Model model = Model::Load(paths[stop % 3]);
    const float result = AtOne(model);
    results.insert(result);
    ASSERT_EQ(model.properties().empty(), result == 6);
    // Only between a temporary's naming and its renaming, or where files cannot be nameless.
    os::RemoveAbandonedFiles(folder.path());
    folder.Write("m.meta", "");
    ASSERT_THAT(FilesIn(folder.path()), UnorderedElementsAre(program, "m.pdiparams", "m.meta"));
  }
  EXPECT_THAT(results, ElementsAre(4, 6));
}

TEST(Save, AKilledConversionInPlaceCanBeRunAgain) {
  if (!KillAt(0, [] {})) GTEST_SKIP() << "this process may not trace another";
  const TempDir folder;
  const fs::path prefix = folder.path() / "m";
  Affine(2).Save(prefix);
  bool was_killed = true;
  for (int stop = 0; was_killed; ++stop) {
    fs::remove(folder.path() / "m.pdmodel");
    const Model model = Model::Load(prefix);
    was_killed = KillAt(stop, [&] { model.Save(prefix, {kPdmodel}); });
    Model::Load(folder.path() / "m.json").Save(prefix, {kPdmodel});
    ASSERT_EQ(AtOne(Model::Load(folder.path() / "m.pdmodel")), 4) << stop;
    ASSERT_THAT(FilesIn(folder.path()), UnorderedElementsAre("m.json", "m.pdmodel", "m.pdiparams"));
  }
}

TEST(Save, AJournalFromElsewhereReachesOnlyTheModelsFiles) {
  const TempDir folder;
  Affine(2).Save(folder.path() / "m");
  const fs::path thesis = folder.Write("m.docx", "mine");
  folder.Write("m.saving", "Skiff is saving this model. To finish the save, load it.\n1/-.docx");
  EXPECT_EQ(AtOne(Model::Load(folder.path())), 4);
  EXPECT_EQ(ReadAll(thesis), "mine");
}

TEST(Save, TakesLongPathsInAnyScript) {
  const TempDir folder;
  const fs::path inner = folder.path() / LongForeignPath();
  Affine(2).Save(inner / u8"模型");
  const Model first = Model::Load(inner);
  Affine(3).Save(inner / u8"模型");
  EXPECT_EQ(AtOne(first), 4);
  EXPECT_EQ(AtOne(Model::Load(inner / u8"模型.json")), 6);
}

TEST(SaveConcurrency, SaversAndLoadersNeverSeeAMixture) {
  const TempDir folder;
  const fs::path prefix = folder.path() / "m";
  Affine(2).Save(prefix);
  const auto keep_saving = [&](const std::stop_token& stop, float factor) {
    for (const Model model = Affine(factor); !stop.stop_requested();) model.Save(prefix);
  };
  {
    const std::jthread savers[] = {std::jthread(keep_saving, 2.0F),
                                   std::jthread(keep_saving, 3.0F)};
    for (int i = 0; i < 500; ++i) EXPECT_TRUE(IsOneOfThemOrRefused(prefix));
  }
  EXPECT_THAT(AtOne(Model::Load(prefix)), ::testing::AnyOf(4, 6));
}

}  // namespace
}  // namespace skiff::testing
