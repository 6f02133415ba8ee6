// Models of several functions, and what a model keeps of its files.
#include <fstream>
#include <set>
#include <thread>

#include "core/base/file.h"
#include "core/formats/paddle/paddle_source.h"
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::IsEmpty;

const Strings kFunctions = {"forward", "hidden", "scaled", "tags"};

::testing::AssertionResult AgreesWithPaddle(const Model& model, const std::string& function) {
  return IsNear(model.Run({Tensor::Load(TaggerArray("x"))})[0],
                Tensor::Load(TaggerArray(function)));
}

void ExpectWholeTagger(const Model& model) {
  ASSERT_EQ(model.functions(), kFunctions);
  for (const std::string& name : kFunctions) {
    EXPECT_EQ(model.Function(name).function(), name);
    EXPECT_TRUE(AgreesWithPaddle(model.Function(name), name)) << name;
  }
}

// The ways in which the tagger's weights may be spread over files.
enum class Layout { kCombined, kOnlyShared, kOnlyOwn };

class Tagger : public ::testing::TestWithParam<Layout> {
 protected:
  Tagger() {
    if (GetParam() == Layout::kOnlyShared) {
      folder.Remove("model.hidden.pdiparams");
      folder.Remove("model.tags.pdiparams");
    } else if (GetParam() == Layout::kOnlyOwn) {
      folder.Write("model.pdiparams", ForwardWeights());
      folder.Remove("model.meta");
    }
  }

  static std::string ForwardWeights() {
    return ReadAll(SourcePath("tests/formats/tagger/forward.pdiparams"));
  }

  // A model of its own, named like a function.
  void AddNeighbour(const std::string& name, const std::string& program,
                    const std::string& weights) const {
    folder.Write("model." + name + ".json", program);
    folder.Write("model." + name + ".pdiparams", weights);
  }

  ModelFolder folder{kTaggerFiles};
};

INSTANTIATE_TEST_SUITE_P(Layouts, Tagger,
                         ::testing::Values(Layout::kCombined, Layout::kOnlyShared,
                                           Layout::kOnlyOwn));

TEST_P(Tagger, LoadsFromItsFolderItsPrefixOrAnyProgram) {
  const std::pair<std::string, std::string> paths[] = {{"", "forward"},
                                                       {"model", "forward"},
                                                       {"model.json", "forward"},
                                                       {"model.pdiparams", "forward"},
                                                       {"model.tags.json", "tags"},
                                                       {"model.scaled.json", "scaled"}};
  for (const auto& [path, function] : paths) {
    SCOPED_TRACE(path);
    const Model model = Model::Load(folder / path);
    EXPECT_EQ(model.function(), function);
    EXPECT_TRUE(AgreesWithPaddle(model, function));
    ExpectWholeTagger(model);
    EXPECT_EQ(Inspect(folder / path).function, function);
    EXPECT_EQ(Inspect(folder / path).functions, kFunctions);
  }
  EXPECT_TRUE(AgreesWithPaddle(Model::Load(folder / "model.tags"), "tags"));
  EXPECT_THAT(Inspect(folder / "model", "tags").outputs.at(0).shape, ElementsAre(-1, 5));
  EXPECT_TRUE(Fails([&] { Model::Load(folder.path()).Function("tag"); }, ErrorCode::kNotFound,
                    {"no function 'tag'", "'forward', 'hidden', 'scaled', 'tags'"}));
}

TEST_P(Tagger, IgnoresUnrelatedNeighbours) {
  const std::string demo = ReadAll(SourcePath("tools/demo/pir/digits.json"));
  folder.Write("model2.json", demo);
  folder.Write("model.config.json", R"({"threshold": 0.5})");
  folder.Write("model.1.json", demo);
  folder.Write("model.tags.json.bak", demo);
  fs::create_directory(folder / "model.old.json");
  ExpectWholeTagger(Model::Load(folder / "model"));
}

TEST_P(Tagger, LeavesOutANeighbourThatItCannotRun) {
  const std::string program = folder.Read("model.json");
  const std::pair<std::string, std::string> neighbours[] = {
      {Replaced(program, "1.matmul", "3.mystery"), "lacks: mystery"},
      {Replaced(program, "transpose_x", "wobble"), "unknown attribute 'wobble'"},
      {program.substr(0, 500), "cut short"}};
  for (auto [text, cause] : neighbours) {
    for (size_t at = 0; (at = text.find("linear_")) != std::string::npos;) text[at] = 'm';
    AddNeighbour("v2", text, ForwardWeights());
    std::string warnings;
    const auto log = [&](LogLevel level, std::string_view message) {
      if (level == LogLevel::kWarning) warnings += message;
    };
    const Model model = Model::Load(folder / "model", {.log = log});
    ExpectWholeTagger(model);
    EXPECT_EQ(model.parameters().size(), 6);
    EXPECT_THAT(warnings, AllOf(HasSubstr("model.v2.json"), HasSubstr(cause)));
    EXPECT_TRUE(
        Fails([&] { model.Function("v2"); }, ErrorCode::kNotFound, {"model.v2.json", cause}));
  }
}

TEST_P(Tagger, NeverTakesTheWeightsOfARetrainedNeighbour) {
  std::string retrained = ForwardWeights();
  retrained[retrained.size() - 1] ^= '\x80';
  AddNeighbour("v2", folder.Read("model.json"), retrained);
  ExpectWholeTagger(Model::Load(folder / "model"));
  for (const char* path : {"model.v2", "model.v2.json"}) {
    const Model other = Model::Load(folder / path);
    EXPECT_THAT(other.functions(), ElementsAre("forward"));
    EXPECT_FALSE(AgreesWithPaddle(other, "forward"));
  }
  EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kInvalidArgument,
                    {"several models", "model.v2"}));
}

TEST_P(Tagger, HasEachParameterOnce) {
  const Model model = Model::Load(folder.path());
  Strings names;
  for (const TensorInfo& parameter : model.parameters()) names.push_back(parameter.name);
  EXPECT_THAT(names, ElementsAre("linear_0.b_0", "linear_0.w_0", "linear_1.b_0", "linear_1.w_0",
                                 "linear_2.b_0", "linear_2.w_0"));
  EXPECT_THAT(model.parameters()[1].shape, ElementsAre(4, 3));
  const Tensor product =
      ops::Matmul(Tensor::Load(TaggerArray("x")), model.Parameter("linear_0.w_0"));
  EXPECT_TRUE(IsNear(ops::Add(product, model.Parameter("linear_0.b_0")),
                     Tensor::Load(TaggerArray("hidden"))));
  EXPECT_TRUE(
      Fails([&] { model.Parameter("linear_3.w_0"); }, ErrorCode::kNotFound, {"'linear_3.w_0'"}));

  const auto loaded = PaddleSource::Load(*OpenModel(folder.path()), /*keep_source=*/false);
  std::set<const void*> copies;
  for (const Graph& graph : loaded->graphs) {
    for (const Value& value : graph.values) {
      if (value.constant && value.constant->size() == 12) copies.insert(value.constant->bytes());
    }
  }
  EXPECT_EQ(copies.size(), 1);
}

TEST_P(Tagger, IsRefusedAfterASaveThatLeftNoList) {
  const fs::path marker = folder.Write("model.saving", "");
  const auto expect_refusals = [&] {
    for (const char* path :
         {"", "model", "model.json", "model.tags.json", "model.tags", "model.pdiparams"}) {
      EXPECT_TRUE(Fails([&] { Model::Load(folder / path); }, ErrorCode::kDataLoss,
                        {marker.string(), "save the model again"}))
          << path;
    }
  };
  expect_refusals();
  folder.Remove("model.json");
  expect_refusals();
  Model::Load(SourcePath(kTaggerFiles)).Save(folder / "model");
  ExpectWholeTagger(Model::Load(folder.path()));
}

TEST(Functions, HaveProperties) {
  const std::map<std::string, Property> wanted = {{"count", -(int64_t{1} << 40)},
                                                  {"labels", Strings{"a", "b"}},
                                                  {"means", std::vector{0.5, -1.0}},
                                                  {"rate", 0.25},
                                                  {"sizes", Dims{4, 3}},
                                                  {"title", "étiquette"}};
  const ModelFolder folder(kTaggerFiles);
  EXPECT_EQ(Model::Load(folder.path()).Function("tags").properties(), wanted);
  EXPECT_EQ(Inspect(folder.path()).properties, wanted);
  folder.Write("model.meta", "");
  EXPECT_THAT(Model::Load(folder.path()).properties(), IsEmpty());
}

TEST(Functions, StartAtTheFirstWithoutForward) {
  const ModelFolder folder(kTaggerFiles);
  folder.Remove("model.json");
  for (const char* path : {"", "model"}) {
    const Model model = Model::Load(folder / path);
    EXPECT_THAT(model.functions(), ElementsAre("hidden", "scaled", "tags"));
    EXPECT_TRUE(AgreesWithPaddle(model, "hidden"));
  }
}

// Writes x * factor as Paddle 2.6 does, if its process has written `serial` programs before.
void ExportAsPaddle26(const TempDir& folder, const std::string& name, int serial, float factor) {
  GraphBuilder graph;
  const Tensor y = ops::Scale(graph.Input("x", DataType::kFloat32, {1}), {.scale = factor});
  const TempDir scratch;
  graph.Build({{absl::StrCat("save_infer_model/scale_0.tmp_", serial), y}})
      .Save(scratch.path() / "m", {ModelFormat::kPdmodel});
  folder.Write(name + ".pdmodel", ReadAll(scratch.path() / "m.pdmodel"));
}

double FactorOf(const Model& model) { return AsDoubles(model.Run({ops::Full({1}, 1)})[0])[0]; }

void ExpectEncodeIsLost(const TempDir& folder, const std::string& name) {
  const std::vector<std::string> cause = {name + ".pdmodel", "wrote 'forward' over", "'encode'"};
  for (const char* path : {"", "m"}) {
    const Model model = Model::Load(folder.path() / path);
    EXPECT_EQ(model.function(), "forward");
    EXPECT_EQ(FactorOf(model), 3);
    EXPECT_TRUE(Fails([&] { model.Function("encode"); }, ErrorCode::kNotFound, {"'encode'"}));
  }
  EXPECT_TRUE(Fails([&] { Inspect(folder.path() / "m", "encode"); }, ErrorCode::kNotFound, cause));
  for (const std::string& path : {name, name + ".pdmodel"}) {
    EXPECT_TRUE(Fails([&] { Model::Load(folder.path() / path); }, ErrorCode::kDataLoss, cause));
  }
}

TEST(Functions, OneThatPaddleOverwroteIsNotTakenForForward) {
  const TempDir two;
  ExportAsPaddle26(two, "m.encode", /*serial=*/1, /*factor=*/3);
  two.Write("m.pdiparams.info", "");
  ExpectEncodeIsLost(two, "m.encode");

  const TempDir four;
  ExportAsPaddle26(four, "m.decode", /*serial=*/7, /*factor=*/2);
  ExportAsPaddle26(four, "m.decode.encode", /*serial=*/9, /*factor=*/3);
  ExportAsPaddle26(four, "m.decode.encode.tags", /*serial=*/10, /*factor=*/4);
  ExpectEncodeIsLost(four, "m.decode.encode");
  const Model model = Model::Load(four.path());
  EXPECT_THAT(model.functions(), ElementsAre("decode", "forward", "tags"));
  EXPECT_EQ(FactorOf(model.Function("decode")), 2);
  EXPECT_EQ(FactorOf(model.Function("tags")), 4);
}

TEST(Functions, ThatWereExportedWithoutForwardKeepTheirNames) {
  const TempDir folder;
  ExportAsPaddle26(folder, "m.decode", /*serial=*/0, /*factor=*/2);
  EXPECT_THAT(Model::Load(folder.path() / "m").functions(), ElementsAre("decode"));
  ExportAsPaddle26(folder, "m.decode.encode", /*serial=*/1, /*factor=*/3);
  EXPECT_EQ(FactorOf(Model::Load(folder.path()).Function("encode")), 3);

  ExportAsPaddle26(folder, "other.best", /*serial=*/5, /*factor=*/4);
  EXPECT_EQ(FactorOf(Model::Load(folder.path() / "other.best.pdmodel")), 4);
}

TEST(Functions, ThatShareAFileMustAllBeSupported) {
  const ModelFolder folder(kTaggerFiles);
  folder.Write("model.tags.json", Replaced(folder.Read("model.tags.json"), "1.matmul", "3.one"));
  folder.Write("model.json", Replaced(folder.Read("model.json"), "1.matmul", "3.two"));
  EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kUnimplemented, {"one, two"}));
}

TEST(Functions, NeverGuessAmongUnusedWeights) {
  const ModelFolder folder(kTaggerFiles);
  folder.Write("model.pdiparams", folder.Read("model.pdiparams") + folder.Read("model.pdiparams"));
  EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kDataLoss,
                    {"several records might be", "without combine_params"}));
}

// A save replaces the weights of two functions, which have no name in common.
TEST(Functions, AreNeverMixedByASaveThatRunsMeanwhile) {
  const TempDir folder;
  const std::string program = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.json");
  folder.Write("m.json", program);
  folder.Write("m.twin.json",
               Replaced(Replaced(program, "linear_0.b", "twin.b"), "linear_0.w", "twin.w"));
  std::string weights = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.pdiparams");
  const auto save = [&] {
    const fs::path marker = folder.Write("m.saving", "");
    ++weights[weights.size() - 2];
    for (const char* name : {"m.pdiparams", "m.twin.pdiparams"}) {
      ASSERT_EQ(os::RenameFile(folder.Write("staged", weights), folder.path() / name),
                absl::OkStatus());
    }
    ASSERT_EQ(os::RemoveFile(marker), absl::OkStatus());
  };
  save();
  const std::jthread saver([&](const std::stop_token& stop) {
    for (int round = 0; !stop.stop_requested(); ++round) {
      save();
      std::this_thread::sleep_for(std::chrono::microseconds(200 << round % 8));
    }
  });
  for (int loaded = 0; loaded < 300;) {
    try {
      const Model model = Model::Load(folder.path() / "m");
      ASSERT_TRUE(IsSame(model.Parameter("linear_0.w_0"), model.Parameter("twin.w_0")));
      ++loaded;
    } catch (const Error& error) {
      ASSERT_THAT(error.what(),
                  ::testing::AnyOf(HasSubstr("m.saving"), HasSubstr("were replaced")));
    }
  }
}

TEST(Source, OutlivesItsFilesAndNoticesWritesInPlace) {
  const ModelFolder folder(kTaggerFiles);
  const Model model = Model::Load(folder.path());
  const auto source = std::dynamic_pointer_cast<const PaddleSource>(
      PaddleSource::Load(*OpenModel(folder.path()), /*keep_source=*/true)->source);
  const Tensor before = model.Parameter("linear_0.w_0");
  EXPECT_EQ(source->ProgramBytes("tags").value_or(""), folder.Read("model.tags.json"));
  EXPECT_EQ(source->meta(), folder.Read("model.meta"));

  const auto scribble = [&](const std::string& name, int offset) {
    std::fstream(folder / name, std::ios::in | std::ios::out).seekp(offset).put('?');
  };
  scribble("model.pdiparams", 30);
  scribble("model.tags.json", 30);
  for (const auto& entry : fs::directory_iterator(SourcePath(kTaggerFiles)))
    folder.Remove(entry.path().filename().string());
  EXPECT_TRUE(IsSame(model.Parameter("linear_0.w_0"), before));
  EXPECT_TRUE(Fails([&] { model.Parameter("linear_0.b_0"); }, ErrorCode::kDataLoss,
                    {"model.pdiparams", "has been written to"}));
  EXPECT_THAT(source->Program("tags").status().message(), HasSubstr("has been written to"));
  EXPECT_TRUE(source->GraphOf("scaled").ok());
  ExpectWholeTagger(model);
}

TEST(Source, IsACopyOfBytes) {
  std::string program = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.json");
  std::string weights = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.pdiparams");
  const Model model = Model::FromBytes(BytesOf(program), BytesOf(weights));
  const Model lean = Model::FromBytes(BytesOf(program), BytesOf(weights), {.keep_source = false});
  std::ranges::fill(weights, 0);
  EXPECT_TRUE(IsSame(model.Parameter("linear_0.w_0"),
                     Model::Load(SourcePath(kTaggerFiles)).Parameter("linear_0.w_0")));
  EXPECT_EQ(lean.parameters().size(), 2);
  EXPECT_TRUE(AgreesWithPaddle(lean, "hidden"));
  EXPECT_TRUE(
      Fails([&] { lean.Parameter("linear_0.w_0"); }, ErrorCode::kInvalidArgument, {"keep_source"}));
}

TEST(Source, KeepsNoFileOpenUnlessAsked) {
  const auto before = OpenFiles();
  const Model lean = Model::Load(SourcePath(kTaggerFiles), {.keep_source = false});
  EXPECT_EQ(OpenFiles(), before);
  const Model model = Model::Load(SourcePath(kTaggerFiles));
  EXPECT_EQ(OpenFiles(), before + std::ssize(kFunctions) + 1);
}

TEST(Source, ABuiltModelHasOneFunctionThatMayCallAnother) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1, 4});
  const Model model =
      graph.Build({{"y", Model::Load(SourcePath(kTaggerFiles)).Function("tags").Run({x})[0]}});
  EXPECT_THAT(model.functions(), ElementsAre("forward"));
  EXPECT_THAT(model.parameters(), IsEmpty());
  EXPECT_TRUE(AgreesWithPaddle(model.Function("forward"), "tags"));
}

}  // namespace
}  // namespace skiff::testing
