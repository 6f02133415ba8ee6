#include <set>

#include "nlohmann/json.hpp"
#include "schema/paddle_program.pb.h"
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

struct Finished {
  nlohmann::json json() const { return nlohmann::json::parse(out); }

  int status;
  std::string out;
  std::string err;
};

// Paths, since text converts to those on every system.
using Words = std::vector<std::filesystem::path>;

Finished Skiff(Words arguments) {
  const TempDir folder;
  arguments.insert(arguments.begin(), SKIFF_COMMAND);
  const auto out = folder.Write("out", "");
  const auto err = folder.Write("err", "");
  const int status = RunProgram(arguments, out, err);
  return {status, ReadAll(out), ReadAll(err)};
}

std::string Demo(const std::string& file) { return SourcePath("tools/demo/" + file).string(); }

TEST(Command, RunWritesOutputsByPosition) {
  const TempDir folder;
  const Finished run = Skiff({"run", Demo("pir"), "--input", "image=" + Demo("images.npy"),
                              "--threads", "1", "--output-dir", folder.path() / "new"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("float32[10, 10]"));
  EXPECT_TRUE(
      IsNear(Tensor::Load(folder.path() / "new/0.npy"), Tensor::Load(Demo("probabilities.npy"))));
}

TEST(Command, PredictTellsTheTaskFromTheModel) {
  const std::filesystem::path toys = SKIFF_TOY_OCR "/tasks";
  const std::filesystem::path photo = toys / "photo.bmp";
  EXPECT_EQ(Skiff({"predict", toys / "classifier", photo, "--top-k", "1"}).out, "red\t0.950\n");
  EXPECT_EQ(Skiff({"predict", toys / "detector", photo}).out,
            "蓝\t0.875\t144,24,168,48\nred\t0.750\t24,48,96,72\n");
  EXPECT_EQ(Skiff({"predict", toys / "segmenter", photo}).out, "0\t87.5%\n1\t9.4%\n3\t3.1%\n");
}

TEST(Command, PredictGoesOnPastABadImageAndDrawsTheRest) {
  const ModelFolder model(SKIFF_TOY_OCR "/tasks/detector");
  const TempDir images;
  const auto photo = images.Write("b.bmp", ReadAll(SKIFF_TOY_OCR "/tasks/photo.bmp"));
  images.Write("a.png", "no image");
  const Finished run = Skiff({"predict", model.path(), images.path(), "--draw", model / "drawn"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("a.png"));
  EXPECT_THAT(run.out, HasSubstr("24,48,96,72"));
  EXPECT_FALSE(IsSame(ReadImage(model / "drawn/b.bmp.png"), ReadImage(photo)));
  EXPECT_THAT(Skiff({"predict", model.path(), photo, "--draw", model / "infer_cfg.yml"}).err,
              HasSubstr("would overwrite"));
}

Finished ToyOcr(Words arguments) {
  arguments.insert(arguments.begin(),
                   {"ocr", "--det", SKIFF_TOY_OCR "/det", "--rec", SKIFF_TOY_OCR "/rec"});
  return Skiff(arguments);
}

TEST(Command, OcrPrintsLinesAndDrawsThem) {
  const TempDir folder;
  const auto page = folder.Write("page.bmp", ReadAll(SKIFF_TOY_OCR "/page.bmp"));
  const Finished run = ToyOcr({page, "--draw", folder.path() / "new/out.png"});
  EXPECT_EQ(run.out + run.err, "红g b\ngb\n");
  const Tensor drawn = ReadImage(folder.path() / "new/out.png");
  EXPECT_NE(drawn.values<uint8_t>()[(16 * 320 + 90) * 3], 255);
  EXPECT_EQ(drawn.values<uint8_t>()[(10 * 320 + 90) * 3], 255);
  const nlohmann::json line = ToyOcr({page, "--json"}).json()["lines"][0];
  EXPECT_EQ(line["corners"].dump(), "[[26,16],[149,16],[149,67],[26,67]]");
  EXPECT_THAT(ToyOcr({page, "--draw", page}).err, HasSubstr("would overwrite"));
}

TEST(Command, TakesLongPathsInAnyScript) {
  const TempDir folder;
  const std::filesystem::path inner = folder.path() / LongForeignPath();
  ASSERT_EQ(ToyOcr({SKIFF_TOY_OCR "/page.bmp", "--draw", inner / u8"页.png"}).status, 0);
  EXPECT_THAT(ToyOcr({inner}).out, HasSubstr("页.png\t"));
  ASSERT_EQ(Skiff({"convert", Demo("pir"), "--to", "pdmodel", "-o", inner / u8"模型"}).status, 0);
  EXPECT_EQ(Skiff({"run", inner, "-i", "image=" + Demo("images.npy"), "-o", inner}).err, "");
  EXPECT_EQ(Tensor::Load(inner / "0.npy").shape()[0], 10);
}

TEST(Command, OcrKeepsToAllowedCharacters) {
  EXPECT_EQ(ToyOcr({"--allowed-characters", "红g", SKIFF_TOY_OCR "/page.bmp"}).out, "红g\ng\n");
}

TEST(Command, OcrSaysHowManyLinesItLeftOut) {
  const std::string page = SKIFF_TOY_OCR "/page.bmp";
  const Finished run = ToyOcr({page, "--min-confidence", "1"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, HasSubstr("left out 2 lines with a confidence under 1"));
  const nlohmann::json record = ToyOcr({page, "--min-confidence", "1", "--json"}).json();
  EXPECT_EQ(record["lines"].size(), 0);
  EXPECT_EQ(record["left_out"], ToyOcr({page, "--json"}).json()["lines"]);
  EXPECT_THAT(ToyOcr({page, "--min-confidence", "2"}).err, HasSubstr("from 0 to 1"));
}

TEST(Command, OcrGoesOnPastABadFile) {
  const TempDir folder;
  folder.Write("a.png", "not one");
  folder.Write("notes.txt", "");
  const std::string page = folder.Write("b.BMP", ReadAll(SKIFF_TOY_OCR "/page.bmp")).string();
  const Finished run = ToyOcr({folder.path()});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, page + "\t红g b\n" + page + "\tgb\n");
  EXPECT_THAT(run.err, AllOf(HasSubstr("[2/2]"), HasSubstr("a.png': it is no JPEG"),
                             HasSubstr("1 of 2 images failed")));
}

TEST(Command, AddsOpsFromSchemasAndPlugins) {
  const TempDir folder;
  const auto schema = folder.Write(
      "a.pbtxt",
      Replaced(Replaced(ReadAll(SourcePath("core/examples/geglu.pbtxt")), "gelu(", "decayed_sum("),
               "1.682689", "2"));
  EXPECT_THAT(Skiff({"ops", "--ops", schema}).err,
              HasSubstr("a.pbtxt:10: unknown function 'decayed_sum'"));
  const Finished both =
      Skiff({"ops", "geglu", "--ops", schema, "--plugin", PluginPath("my_ops"), "--json"});
  ASSERT_EQ(both.status, 0) << both.err;
  EXPECT_EQ(both.json()["family"], "added");
  EXPECT_EQ(Skiff({"run", Demo("pir"), "--plugin", "absent.so"}).status, 1);
}

TEST(Command, ConvertsAModel) {
  const TempDir folder;
  const Finished convert =
      Skiff({"convert", Demo("pir"), "--to", "pdmodel", "--output", folder.path() / "a/b"});
  ASSERT_EQ(convert.status, 0) << convert.err;
  EXPECT_TRUE(
      IsNear(Model::Load(folder.path() / "a/b.pdmodel").Run({Tensor::Load(Demo("images.npy"))})[0],
             Tensor::Load(Demo("probabilities.npy"))));
  const std::string other = (folder.path() / "c").string();
  EXPECT_EQ(Skiff({"convert", Demo("pir"), "--to", "gguf", "--output", other}).status, 2);
  EXPECT_THAT(Skiff({"convert", Demo("pir"), "--to", "onnx", "--output", other}).err,
              HasSubstr("does not write ONNX"));
}

// Copies of all that the subcommands read.
class CommandFiles : public ::testing::Test {
 protected:
  CommandFiles() {
    constexpr auto kAll = std::filesystem::copy_options::recursive;
    std::filesystem::copy(SourcePath(kTaggerFiles), At("m"));
    std::filesystem::copy(SKIFF_TOY_OCR, At("ocr"), kAll);
    std::filesystem::copy(TaggerArray("x"), At("x.npy"));
    std::filesystem::copy(SourcePath("core/examples/geglu.pbtxt"), At("geglu.pbtxt"));
    folder.Write("m/model.pdiparams.info", "\x80\x02}.");
  }

  std::string At(const std::string& name) const { return (folder.path() / name).string(); }

  Words Draw(const std::string& output) const {
    return {"ocr",   At("ocr/page.bmp"), "--det",  At("ocr/det"),
            "--rec", At("ocr/rec"),      "--draw", output};
  }
  Words Bind(const std::string& output) const {
    return {"bind", At("m"), "--lang", "cpp", "--ops", At("geglu.pbtxt"), "--output", output};
  }
  Words Run(const std::string& output) const {
    return {"run", At("m"), "--input", "x=" + At("x.npy"), "--output-dir", output};
  }

  // The files under `name`, or that file.
  std::vector<std::string> FilesAt(const std::string& name) const {
    std::vector<std::string> paths;
    for (const auto& [path, contents] : ContentsOf(folder.path())) {
      if (path.starts_with(name)) paths.push_back(At(path));
    }
    EXPECT_FALSE(paths.empty()) << name;
    return paths;
  }

  void ExpectHarmlessFailure(const Words& arguments, std::string_view words) {
    const auto before = ContentsOf(folder.path());
    const Finished finished = Skiff(arguments);
    EXPECT_GT(finished.status, 0) << arguments.back();
    EXPECT_THAT(finished.err, HasSubstr(words)) << arguments.back();
    EXPECT_TRUE(ContentsOf(folder.path()) == before) << arguments.back();
  }

  TempDir folder;
};

TEST_F(CommandFiles, NoOutputReplacesAnInput) {
  for (const char* input : {"m/", "geglu.pbtxt"}) {
    for (const std::string& file : FilesAt(input)) ExpectHarmlessFailure(Bind(file), "an input");
  }
  for (const char* input : {"ocr/det/", "ocr/rec/", "ocr/page.bmp"}) {
    for (const std::string& file : FilesAt(input)) ExpectHarmlessFailure(Draw(file), "an input");
  }
  std::filesystem::copy(At("x.npy"), At("0.npy"));
  ExpectHarmlessFailure({"run", At("m"), "-i", "x=" + At("0.npy"), "--output-dir", At(".")},
                        "an input");
  ExpectHarmlessFailure({"convert", At("m"), "--to", "json", "--fp16", "--output", At("m/model")},
                        "loaded from");
  folder.Write("notes.meta", "guid: 7");
  ExpectHarmlessFailure({"convert", Demo("pir"), "--to", "json", "--output", At("notes")},
                        "notes.meta");
}

TEST_F(CommandFiles, AnInputIsKnownByAnyPath) {
  SKIP_ON_WINDOWS(kNeedsLinks);
  std::filesystem::create_directories(At("soft"));
  std::filesystem::create_directories(At("hard"));
  std::filesystem::create_symlink(At("m/model.pdiparams"), At("soft/0.npy"));
  std::filesystem::create_hard_link(At("m/model.pdiparams"), At("hard/0.npy"));
  std::filesystem::create_directory_symlink(At("m"), At("alias"));
  for (const char* path : {"soft/0.npy", "hard/0.npy", "alias/model.json", "m/../m/./model.json",
                           "new/../m/model.json", "new/../alias/model.json"}) {
    ExpectHarmlessFailure(Bind(At(path)), "an input");
  }
  for (const char* path : {"soft", "hard", "new/../soft"}) {
    ExpectHarmlessFailure(Run(At(path)), "an input");
  }
}

TEST_F(CommandFiles, AFailedWriteLeavesTheEarlierFile) {
  SKIP_ON_WINDOWS(kNeedsLimits);
  for (const auto& arguments : {Bind(At("out.h")), Draw(At("out.png"))}) {
    ASSERT_EQ(Skiff(arguments).status, 0);
    ASSERT_EQ(Skiff(arguments).status, 0);
    const auto with_a_full_disk = [&] {
      LimitFileSize(400);
      ExpectHarmlessFailure(arguments, "cannot write");
      std::_Exit(HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(with_a_full_disk(), ::testing::ExitedWithCode(0), "");
  }
  EXPECT_EQ(Skiff(Bind("/dev/null")).status, 0);
}

TEST(Command, TakesAFunctionAndAnEngine) {
  const std::string model = SourcePath(kTaggerFiles).string();
  const std::string input = "x=" + TaggerArray("x").string();
  for (const char* engine : {"sequential", "parallel"}) {
    const TempDir folder;
    const Finished run = Skiff({"run", model, "--function", "tags", "--engine", engine, "-i", input,
                                "--output-dir", folder.path()});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(IsNear(Tensor::Load(folder.path() / "0.npy"), Tensor::Load(TaggerArray("tags"))));
  }
  EXPECT_THAT(Skiff({"bench", model, "--function", "tags", "--runs", "1", "--profile"}).out,
              HasSubstr("float32[1, 5]"));
  EXPECT_THAT(Skiff({"bind", model, "--function", "tags", "--lang", "cpp"}).out,
              AllOf(HasSubstr(R"(.Function("tags"))"), HasSubstr("float32[?, 5]")));
  for (const char* language : {"java", "csharp"}) {
    EXPECT_THAT(Skiff({"bind", model, "--function", "tags", "--lang", language}).out,
                HasSubstr(R"(unction("tags");)"));
  }

  const auto summary = Skiff({"inspect", model, "--function", "hidden", "--json"}).json();
  EXPECT_EQ(summary.at("function"), "hidden");
  EXPECT_EQ(summary.at("functions").dump(), R"(["forward","hidden","scaled","tags"])");
  EXPECT_EQ(summary.at("properties").at("sizes").dump(), "[4,3]");
  EXPECT_EQ(summary.at("weights").size(), 2);
  EXPECT_THAT(Skiff({"inspect", model}).out, AllOf(HasSubstr("scaled"), HasSubstr("étiquette")));
}

// A .pdmodel that sums each sequence of its input "x".
std::string SequenceSums() {
  paddle::Program program;
  paddle::Block& block = *program.add_blocks();
  block.set_index(0);
  for (const std::string name : {"x", "sums"}) {
    paddle::Variable& variable = *block.add_variables();
    variable.set_name(name);
    variable.mutable_type()->set_kind(7);
    paddle::Variable::Dense& dense = *variable.mutable_type()->mutable_dense();
    dense.mutable_tensor()->set_dtype(5);
    dense.set_lod_level(name == "x" ? 1 : 0);
  }
  const auto add_op = [&](const char* type, const char* input, const char* output,
                          const char* attribute) {
    paddle::Op& op = *block.add_ops();
    op.set_type(type);
    op.add_inputs()->set_name("X");
    op.mutable_inputs(0)->add_variables(input);
    op.add_outputs()->set_name("Out");
    op.mutable_outputs(0)->add_variables(output);
    op.add_attributes()->set_name(attribute);
    return op.mutable_attributes(0);
  };
  add_op("feed", "feed", "x", "col");
  paddle::Op::Attribute& pool_type = *add_op("sequence_pool", "x", "sums", "pooltype");
  pool_type.set_type(2);
  pool_type.set_string_value("SUM");
  add_op("fetch", "sums", "fetch", "col");
  return program.SerializeAsString();
}

TEST(Command, LodSplitsAnInputIntoSequences) {
  const TempDir folder;
  Tensor::Of<float>({1, 2, 3, 4, 5}, {5, 1}).Save(folder.path() / "x.npy");
  const auto run = [&](const std::string& lod) {
    return Skiff({"run", folder.Write("m.pdmodel", SequenceSums()), "--lod", lod, "--input",
                  "x=" + (folder.path() / "x.npy").string(), "--output-dir", folder.path()});
  };
  ASSERT_EQ(run("x=0,3,5").err, "");
  EXPECT_TRUE(IsSame(Tensor::Load(folder.path() / "0.npy"), Tensor::Of<float>({6, 9}, {2, 1})));
  EXPECT_EQ(run("x=0,3,6").status, 1);
  EXPECT_EQ(run("x=0,three").status, 2);
  EXPECT_THAT(run("y=0,5").err, HasSubstr("no --input does"));
}

TEST(Command, BindKeepsNamesAsText) {
  const TempDir folder;
  const std::string program =
      Replaced(Replaced(ReadAll(Demo("pir/digits.json")), R"("D":"image")", R"("D":"class")"),
               R"("D":"fetch_name_0")", R"("D":"3 \"*/ $CLASS\n\u00e9")");
  const std::string path = folder.Write("odd-names.json", program).string();
  EXPECT_THAT(
      Skiff({"bind", path, "--lang", "java", "--namespace", "a.b"}).out,
      AllOf(HasSubstr("package a.b;"), HasSubstr("class OddNamesModel "),
            HasSubstr(R"(named.put("class", class_2);)"), HasSubstr("Tensor output3Class()"),
            HasSubstr(R"(outputs.get("3 \"*/ $CLASS\n\u00e9"))")));
  EXPECT_THAT(Skiff({"bind", path, "--lang", "cpp", "--namespace", "a.b"}).out,
              AllOf(HasSubstr("namespace a::b {"), HasSubstr("Tensor output_3_class;"),
                    HasSubstr(R"(outputs["3 \"*/ $CLASS\n\303\251"])")));
  EXPECT_EQ(Skiff({"bind", path, "--lang", "csharp", "--class", "A{}"}).status, 2);
  EXPECT_EQ(Skiff({"bind", path, "--lang", "cobol"}).status, 2);
}

TEST(Command, BenchReportsTimes) {
  const auto report = Skiff({"bench", Demo("pdmodel"), "--shape", "image=4,1,8,8", "--runs", "3",
                             "--profile", "--json"})
                          .json();
  EXPECT_GT(report.at("median_ms"), 0);
  EXPECT_GT(report.at("load_ms"), 0);
  EXPECT_EQ(report.at("runs"), 3);
  EXPECT_THAT(report.at("profile").dump(),
              AllOf(HasSubstr("conv2d+"), HasSubstr("float32[4, 10]")));
  EXPECT_THAT(Skiff({"bench", Demo("pir"), "--runs", "1", "--profile"}).out, HasSubstr("softmax"));
}

TEST(Command, InspectNeedsNoWeightsAndNamesUnsupportedOps) {
  const TempDir folder;
  const auto program = folder.Write(
      "m.json", Replaced(ReadAll(Demo("pir/digits.json")), "1.softmax", R"(3.my\"op)"));
  const auto summary = Skiff({"inspect", program, "--json"}).json();
  EXPECT_EQ(summary.at("inputs").dump(),
            R"([{"dtype":"float32","name":"image","shape":[-1,1,8,8]}])");
  EXPECT_EQ(summary.at("unsupported_ops").dump(), R"(["my\"op"])");
  EXPECT_FALSE(summary.at("weights").empty());
  EXPECT_THAT(Skiff({"inspect", program}).out,
              AllOf(HasSubstr("float32[?, 1, 8, 8]"), HasSubstr("unsupported")));
}

TEST(Command, InspectPrintsThePlanAndEachStage) {
  const auto steps = Skiff({"inspect", Demo("pir"), "--plan", "--json"}).json().at("steps");
  const auto layer =
      std::ranges::find(steps, "conv2d_nhwc<float32>",
                        [](const auto& step) -> std::string { return step.at("kernel"); });
  ASSERT_NE(layer, steps.end());
  EXPECT_THAT(layer->at("ops"), HasSubstr("+relu"));
  EXPECT_EQ(layer->at("device"), "cpu");
  EXPECT_EQ(layer->at("channels_last"), true);
  EXPECT_GT(layer->at("weight_bytes"), 0);
  EXPECT_THAT(Skiff({"inspect", Demo("pir"), "--plan"}).out,
              AllOf(HasSubstr("conv2d_nhwc<float32>"), HasSubstr("NHWC, ")));
  EXPECT_THAT(Skiff({"inspect", Demo("pir"), "--after", "import"}).out, HasSubstr(" = conv2d("));
  EXPECT_THAT(Skiff({"inspect", Demo("pir"), "--after", "lower"}).out,
              HasSubstr(" = conv2d_nhwc("));
  EXPECT_THAT(Skiff({"inspect", Demo("pir"), "--after", "lunch"}).err, HasSubstr("lunch"));
}

TEST(Command, InspectPassesOnlyWhatLoads) {
  const ModelFolder folder("tools/demo/pir");
  const std::string program = folder.Read("digits.json");
  const auto inspect = [&] { return Skiff({"inspect", folder.path(), "--json"}).json(); };
  EXPECT_EQ(inspect().at("loads"), true);
  EXPECT_THAT(Skiff({"inspect", folder.path()}).out, HasSubstr("Loads: yes"));

  folder.Write("digits.json", Replaced(program, "transpose_x", "wobble"));
  EXPECT_EQ(inspect().at("unsupported_ops").dump(), R"(["matmul"])");
  EXPECT_THAT(Skiff({"inspect", folder.path()}).out,
              AllOf(HasSubstr("unsupported: unknown attribute 'wobble'"), HasSubstr("Loads: no")));

  folder.Write("digits.json", program);
  std::filesystem::resize_file(folder / "digits.pdiparams", 100);
  EXPECT_EQ(inspect().at("loads"), false);

  // This fault shows only when the op is checked against its schema.
  folder.Write("digits.json", Replaced(program, "EXPLICIT", "WOBBLY"));
  folder.Remove("digits.pdiparams");
  EXPECT_THAT(inspect().at("load_error").get<std::string>(),
              AllOf(HasSubstr("digits.pdiparams"), HasSubstr("WOBBLY")));
}

TEST(Command, OpsListsAndDescribes) {
  const auto list = Skiff({"ops", "--json"}).json();
  // This process may have added ops, which are in other families.
  std::set<std::string> families = {"activation", "training"};
  for (const auto& op : list) families.insert(op.at("family").get<std::string>());
  std::vector<OpInfo> built_in = ListOps();
  std::erase_if(built_in, [&](const OpInfo& op) { return !families.contains(op.family); });
  ASSERT_EQ(list.size(), built_in.size());
  EXPECT_EQ(list[0].at("name"), built_in[0].name);
  EXPECT_THAT(Skiff({"ops", "hardsigmoid"}).out,
              AllOf(HasSubstr("by default 0.2"), HasSubstr("hard_sigmoid")));
  EXPECT_EQ(Skiff({"ops", "hardsigmoid", "--schema"}).out, OpDefText("hardsigmoid"));
}

TEST(Command, ExitStatusTellsFailureFromWrongUsage) {
  const struct {
    Words arguments;
    int status;
    std::string words;
  } cases[] = {
      {{"--help"}, 0, "inspect"},
      {{"run", "--help"}, 0, "--output-dir"},
      {{"--version"}, 0, "skiff " + std::string(Version())},
      {{"run", "/no/such/model"}, 1, "/no/such/model"},
      {{"run", Demo("pir")}, 1, "'image' is missing"},
      {{"run", Demo("pir"), "--input", "image=" + Demo("labels.npy")}, 1, "int64"},
      {{"run", Demo("pir"), "--input", "image=absent.npy"}, 1, "absent.npy"},
      {{"bench", Demo("pir"), "--shape", "x=1,2"}, 1, "no input 'x'"},
      {{"run", Demo("pir"), "--function", "nope"}, 1, "it has 'forward'"},
      {{"run", Demo("pir"), "--engine", "steam"}, 2, "--engine"},
      {{"ops", "nope"}, 1, "no op 'nope'"},
      {{}, 2, "run"},
      {{"fly"}, 2, "fly"},
      {{"run"}, 2, "MODEL"},
      {{"run", Demo("pir"), "--input", "image"}, 2, "NAME=FILE.npy"},
      {{"run", Demo("pir"), "--threads", "many"}, 2, "--threads"},
      {{"run", Demo("pir"), "--threads", "-1"}, 2, "--threads"},
      {{"run", Demo("pir"), "--device", "abacus"}, 2, "abacus"},
      {{"run", Demo("pir"), "--tf32=perhaps"}, 2, "--tf32"},
      {{"convert", Demo("pir"), "--output", "unwritten"}, 2, "--to is required"},
      {{"bench", Demo("pir"), "--shape", "image=1,two"}, 2, "1,two"},
  };
  for (const auto& [arguments, status, words] : cases) {
    const Finished finished = Skiff(arguments);
    EXPECT_EQ(finished.status, status) << words;
    EXPECT_THAT(status == 0 ? finished.out : finished.err, HasSubstr(words));
  }
}

TEST(Command, GivesWhatTheLibraryGivesOnTrainedModels) {
  if (!ZooPath("")) GTEST_SKIP() << "SKIFF_MODEL_ZOO is not set";
  for (const auto& [name, sample] :
       {std::pair<std::string, std::string>{"ppocrv3_det_ch", "receipt"},
        {"ppocr_v2.0_rec_en_number", "word"}}) {
    const std::string model = ZooPath("trained/" + name).value_or("").string();
    const std::string input =
        (ZooPath("cases/" + name).value_or("") / sample / "inputs/x.npy").string();
    const TempDir folder;
    ASSERT_EQ(Skiff({"run", model, "--input", "x=" + input, "--output-dir", folder.path()}).status,
              0);
    EXPECT_TRUE(IsSame(Tensor::Load(folder.path() / "0.npy"),
                       Model::Load(model, {.threads = 1}).Run({Tensor::Load(input)})[0]));
  }
}

}  // namespace
}  // namespace skiff::testing
