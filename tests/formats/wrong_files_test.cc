// Files as people bring them, and files that ask for too much.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/formats/common/limits.h"
#include "nlohmann/json.hpp"
#include "schema/paddle_program.pb.h"
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

std::string Demo(const std::string& file) { return ReadAll(SourcePath("tools/demo/" + file)); }

std::string Repeated(std::string_view text, int64_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

struct WrongFile {
  std::string contents;
  // What the message must say that it is, and what to do.
  std::string kind;
  std::string advice;
};

std::vector<WrongFile> ForeignFiles() {
  return {
      {"\x80\x04\x95 StructuredToParameterName@@.", ".pdparams", "paddle.jit.save"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS", "git lfs pull"},
      {"PK\3\4 zip", "archive", "unpack"},
      {"\x1F\x8B\x08 gzip", "archive", "unpack"},
      {"\3757zXZ", "archive", "unpack"},
      {"model/" + std::string(251, '\0') + "ustar", "archive", "unpack"}};
}

TEST(WrongFile, IsNamedInEveryRole) {
  std::vector<WrongFile> files = ForeignFiles();
  files.push_back({"\n<!DOCTYPE html>", "web page", "download the file itself"});
  files.push_back({"\xFF\xFE{\0"s, "UTF-16", "save it as UTF-8"});
  files.push_back({"", "empty", "download it again"});
  const std::string program = Demo("pir/digits.json");
  const std::string weights = Demo("pir/digits.pdiparams");
  for (const WrongFile& file : files) {
    SCOPED_TRACE(file.kind);
    const auto is_named = [&](const std::function<void()>& load, const std::string& where) {
      return Fails(load, ErrorCode::kDataLoss, {where, file.kind, file.advice});
    };
    for (const std::string name : {"digits.json", "digits.pdiparams", "digits.meta"}) {
      if (file.contents.empty() && name == "digits.meta") continue;
      const ModelFolder folder("tools/demo/pir");
      folder.Write(name, file.contents);
      EXPECT_TRUE(is_named([&] { Model::Load(folder.path()); }, name));
      EXPECT_TRUE(is_named([&] { Model::Load(folder / "digits"); }, name));
    }
    const TempDir folder;
    const fs::path path = folder.Write("download.bin", file.contents);
    EXPECT_TRUE(is_named([&] { Model::Load(path); }, "download.bin"));
    EXPECT_TRUE(is_named([&] { Inspect(path); }, "download.bin"));
    EXPECT_TRUE(is_named([&] { Tensor::Load(path); }, "download.bin"));
    EXPECT_TRUE(
        is_named([&] { Model::FromBytes(BytesOf(file.contents), BytesOf(weights)); }, "program's"));
    EXPECT_TRUE(
        is_named([&] { Model::FromBytes(BytesOf(program), BytesOf(file.contents)); }, "weights'"));
  }
}

TEST(WrongFile, IsNamedInAFolderWithoutAModel) {
  for (const WrongFile& file : ForeignFiles()) {
    const TempDir folder;
    folder.Write("README.md", "A model.");
    folder.Write("model.bin", file.contents);
    EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kNotFound,
                      {"'model.bin'", file.kind, file.advice}));
  }
  const ModelFolder folder("tools/demo/pdmodel");
  folder.Remove("digits.pdmodel");
  EXPECT_TRUE(
      Fails([&] { Model::Load(folder.path()); }, ErrorCode::kNotFound, {"only the weights"}));
  folder.Write("best.pdparams", ForeignFiles()[0].contents);
  EXPECT_TRUE(Fails([&] { Model::Load(folder / "best"); }, ErrorCode::kDataLoss, {"checkpoint"}));
}

TEST(WrongFile, MayBeAnotherOfTheModelsOwn) {
  const std::string program = Demo("pdmodel/digits.pdmodel");
  const std::string weights = Demo("pdmodel/digits.pdiparams");
  EXPECT_TRUE(Fails([&] { Model::FromBytes(BytesOf(weights), BytesOf(program)); },
                    ErrorCode::kDataLoss, {"swapped", "the program comes first"}));
  const std::map<std::string, std::pair<std::string, std::string>> files = {
      {"digits.pdmodel", {program, "a .pdmodel program"}},
      {"digits.pdiparams", {weights, "a model's weights"}},
      {"digits.meta", {ReadAll(SourcePath(kTaggerFiles) / "model.meta"), "a model's properties"}},
      {"x.npy", {Demo("labels.npy"), "a NumPy array"}}};
  for (const auto& role : files) {
    for (const auto& [name, file] : files) {
      if (name == role.first) continue;
      const ModelFolder folder("tools/demo/pdmodel");
      const fs::path path = folder.Write(role.first, file.first);
      EXPECT_TRUE(Fails(
          [&] {
            role.first == "x.npy" ? void(Tensor::Load(path)) : void(Model::Load(folder.path()));
          },
          ErrorCode::kDataLoss, {role.first, "looks like " + file.second, "swapped"}));
    }
  }
}

TEST(WrongFile, MayBeCutShortOrAnotherModels) {
  for (const std::string name : {"model.json", "model.pdiparams", "model.meta"}) {
    const ModelFolder folder(kTaggerFiles);
    folder.Write(name, folder.Read(name).substr(0, 100));
    EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kDataLoss,
                      {name, "cut short", "again"}));
  }
  for (const char* original : {kTaggerFiles, "tools/demo/pir"}) {
    const ModelFolder folder(original);
    folder.Write("model.pdiparams", Demo("pir/digits.pdiparams"));
    folder.Write("digits.pdiparams", ReadAll(SourcePath(kTaggerFiles) / "model.pdiparams"));
    EXPECT_TRUE(Fails([&] { Model::Load(folder.path()); }, ErrorCode::kDataLoss,
                      {"another model", "exported together"}));
  }
}

TEST(WrongFile, APipeOrADeviceIsRefusedWithoutWaiting) {
  SKIP_ON_WINDOWS(kNeedsPipes);
  for (const std::string name : {"model.json", "model.pdiparams", "model.meta"}) {
    for (const bool is_pipe : {true, false}) {
      const ModelFolder folder(kTaggerFiles);
      folder.Remove(name);
      is_pipe ? void(MakePipe(folder / name)) : fs::create_symlink("/dev/zero", folder / name);
      EXPECT_TRUE(Fails([&] { Model::Load(folder / "model"); }, ErrorCode::kInvalidArgument,
                        {name, "not a regular file"}));
      EXPECT_TRUE(Fails([&] { Tensor::Load(folder / name); }, ErrorCode::kInvalidArgument,
                        {"not a regular file"}));
    }
  }
}

TEST(Json, LoadsTheSameAsEditorsSaveIt) {
  const ModelFolder folder(kTaggerFiles);
  folder.Remove("model.tags.pdiparams");
  for (const char* name : {"model.json", "model.tags.json"}) {
    const std::string indented = "\n" + nlohmann::json::parse(folder.Read(name)).dump(4) + "\n";
    for (const std::string& text :
         {indented, "\xEF\xBB\xBF" + absl::StrReplaceAll(indented, {{"\n", "\r\n"}})}) {
      folder.Write(name, text);
      EXPECT_TRUE(IsNear(
          Model::Load(folder.path()).Function("tags").Run({Tensor::Load(TaggerArray("x"))})[0],
          Tensor::Load(TaggerArray("tags"))));
    }
  }
}

// The tagger's first layer, with a file for each weight.
class SeparateWeights : public ::testing::Test {
 protected:
  Model Load(const std::string& bias_name) const {
    folder.Write("model/__model__.json", Replaced(program, "linear_0.b_0", bias_name));
    folder.Write("model/linear_0.w_0", weights.substr(kBiasBytes));
    return Model::Load(folder.path() / "model");
  }
  std::string Bias() const { return weights.substr(0, kBiasBytes); }

  static constexpr size_t kBiasBytes = 36;
  const std::string program = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.json");
  const std::string weights = ReadAll(SourcePath(kTaggerFiles) / "model.hidden.pdiparams");
  TempDir folder;
};

TEST_F(SeparateWeights, NamesStayInTheFolder) {
  const fs::path outside = folder.Write("outside", Bias());
  folder.Write("model/inner/bias", Bias());
  for (const std::string& name :
       {"../outside"s, "inner/../../outside"s, outside.generic_string(), "inner/bias\\u0000x"s}) {
    EXPECT_TRUE(
        Fails([&] { Load(name); }, ErrorCode::kDataLoss, {"leads out of the model's folder"}))
        << name;
  }
  SKIP_ON_WINDOWS(kNeedsLinks);
  fs::create_symlink(outside, folder.path() / "model/linked");
  for (const char* name : {"inner/bias", "linked"}) {
    EXPECT_TRUE(IsNear(Load(name).Run({Tensor::Load(TaggerArray("x"))})[0],
                       Tensor::Load(TaggerArray("hidden"))));
  }
}

TEST_F(SeparateWeights, Float16IsWidenedAndStaysAsItWasStored) {
  // The header of a float32[3] with its dtype changed, and then 1, -2 and 0.5.
  folder.Write("model/bias", Replaced(Bias().substr(0, 24), "\x08\x05", "\x08\x04") +
                                 "\x00\x3C\x00\xC0\x00\x38"s);
  const Model model = Load("bias");
  EXPECT_EQ(model.parameters()[0].dtype, DataType::kFloat16);
  EXPECT_EQ(model.Parameter("bias").dtype(), DataType::kFloat16);
  EXPECT_TRUE(IsSame(model.Run({Tensor::Of<float>({0, 0, 0, 0}, {1, 4})})[0],
                     Tensor::Of<float>({1, -2, 0.5}, {1, 3})));
}

TEST_F(SeparateWeights, SizesAreCheckedBeforeAnythingIsAllocated) {
  paddle::TensorType type;
  type.set_dtype(5);
  type.add_dims(int64_t{1} << 40);
  const std::string bytes = type.SerializeAsString();
  const std::string record =
      std::string(16, '\0') + static_cast<char>(bytes.size()) + "\0\0\0"s + bytes;
  const std::string text = absl::StrReplaceAll(program, {{"[3]", "[1099511627776]"}});
  EXPECT_TRUE(Fails([&] { Model::FromBytes(BytesOf(text), BytesOf(record)); }, ErrorCode::kDataLoss,
                    {"cut short"}));
}

paddle::Program DemoProto() {
  paddle::Program proto;
  EXPECT_TRUE(proto.ParseFromString(Demo("pdmodel/digits.pdmodel")));
  return proto;
}

TEST(Vocabulary, LoadsFromAmongTheWeights) {
  paddle::Program proto = DemoProto();
  for (const char* name : {"a", "z"}) {
    paddle::Variable& variable = *proto.mutable_blocks(0)->add_variables();
    variable.set_name(name);
    variable.set_persistable(true);
    variable.mutable_type()->set_kind(27);
  }
  const std::string record = "\1\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0船\7\0\0\0"s;
  const Model model =
      Model::FromBytes(BytesOf(proto.SerializeAsString()),
                       BytesOf(record + Demo("pdmodel/digits.pdiparams") + std::string(8, '\0')));
  EXPECT_EQ(model.vocabularies(),
            (std::map<std::string, Vocabulary>{{"a", {{"船", 7}}}, {"z", {}}}));
}

::testing::AssertionResult IsOverLimit(const std::string& program, const std::string& what) {
  return Fails([&] { Model::FromBytes(BytesOf(program), {}); }, ErrorCode::kDataLoss,
               {what, "the limit is"});
}

TEST(Limits, HoldForPdmodel) {
  const auto with = [](const std::function<void(paddle::Block&)>& change) {
    paddle::Program proto = DemoProto();
    change(*proto.mutable_blocks(0));
    return proto.SerializeAsString();
  };
  const auto with_input = [&](const std::function<void(paddle::Variable::Dense&)>& change) {
    return with([&](paddle::Block& block) {
      for (paddle::Variable& variable : *block.mutable_variables()) {
        if (variable.name() == "image") change(*variable.mutable_type()->mutable_dense());
      }
    });
  };
  EXPECT_TRUE(IsOverLimit(
      with_input([](auto& dense) { dense.mutable_tensor()->mutable_dims()->Resize(10, 1); }),
      "10 axes"));
  EXPECT_TRUE(
      IsOverLimit(with_input([](auto& dense) { dense.set_lod_level(9); }), "9 levels of LoD"));
  EXPECT_TRUE(IsOverLimit(
      with([](auto& block) { block.add_ops()->set_type(std::string(kMaxNameBytes + 1, 'x')); }),
      "bytes in one name"));
  EXPECT_TRUE(IsOverLimit(with([](auto& block) {
                            auto& slot = *block.add_ops()->add_inputs();
                            for (int i = 0; i <= kMaxListLength; ++i) slot.add_variables("x");
                          }),
                          "tensors in one list"));
  EXPECT_TRUE(IsOverLimit(with([](auto& block) {
                            auto& op = *block.add_ops();
                            for (int i = 0; i < 100'000; ++i) op.add_attributes();
                          }),
                          "attributes in"));
  EXPECT_TRUE(
      IsOverLimit(Demo("pdmodel/digits.pdmodel") + Repeated("\n\0"s, kMaxBlocks), "blocks"));
  // One more block, of 2^21 bytes.
  EXPECT_TRUE(IsOverLimit(
      Demo("pdmodel/digits.pdmodel") + "\n\x80\x80\x80\x01" + Repeated("\x22\0"s, kMaxOps), "ops"));
}

TEST(Limits, HoldForJson) {
  const auto program = [](const std::string& ops) {
    return R"({"base_code": {"version": 1}, "program": {"regions": [{"blocks": [{"args": [], "ops": [)" +
           ops + "]}]}]}}";
  };
  EXPECT_TRUE(
      IsOverLimit(program(Repeated("[", 100'000) + Repeated("]", 100'000)), "levels of nesting"));
  const auto nested = [&](int depth) {
    return program(
        Repeated(
            R"({"#": "1.if", "I": [], "A": [], "O": [], "regions": [{"blocks": [{"args": [], "ops": [)",
            depth) +
        Repeated("]}]}]}", depth));
  };
  EXPECT_TRUE(Fails([&] { Model::FromBytes(BytesOf(nested(kMaxBlockDepth)), {}); },
                    ErrorCode::kDataLoss, {"no outputs"}));
  EXPECT_TRUE(Fails([&] { Model::FromBytes(BytesOf(nested(kMaxBlockDepth + 1)), {}); },
                    ErrorCode::kDataLoss, {"nest deeper"}));
  // A list of 30,000 tensors that is read 30,000 times.
  EXPECT_TRUE(IsOverLimit(
      program(absl::StrCat(
          R"({"#": "1.a", "I": [], "A": [], "O": [{"%": 1, "TT": {"#": "0.t_vec", "D": [)",
          Repeated(R"({"#":""},)", 30'000),
          R"({"#":""}]}}]}, {"#": "1.b", "A": [], "O": [], "I": [)",
          Repeated(R"({"%":1},)", 30'000), R"({"%":1}]})")),
      "of operands"));
}

TEST(Limits, HoldForTheSizesOfFiles) {
  for (const auto& [name, limit] :
       {std::pair{"model.json", kMaxProgramBytes}, {"model.meta", kMaxPropertiesBytes}}) {
    const ModelFolder folder(kTaggerFiles);
    fs::resize_file(folder / name, limit + 1);
    EXPECT_TRUE(
        Fails([&] { Model::Load(folder.path()); }, ErrorCode::kDataLoss, {name, "the limit is"}));
  }
  const TempDir folder;
  EXPECT_TRUE(Fails([&] { Tensor::Load(folder.Write("x.npy", "\x93NUMPY\2\0\0\0\0\1"s)); },
                    ErrorCode::kDataLoss, {"header", "the limit is"}));
  EXPECT_TRUE(Fails([&] { Tensor::Load(folder.Write("x.npy", "\x93NUMPY\4\0"s)); },
                    ErrorCode::kUnimplemented, {"version 4"}));
}

TEST(Limits, HoldForFunctions) {
  const TempDir folder;
  const std::string program = ReadAll(SourcePath(kTaggerFiles) / "model.scaled.json");
  folder.Write("m.json", program);
  for (int i = 0; i < kMaxFunctions; ++i)
    folder.Write(absl::StrCat("m.f", 1000 + i, ".json"), program);
  EXPECT_EQ(Inspect(folder.path() / "m").functions.size(), kMaxFunctions);
  EXPECT_TRUE(Fails([&] { Inspect(folder.path() / "m", "f1255"); }, ErrorCode::kNotFound,
                    {"the limit is 256"}));
}

}  // namespace
}  // namespace skiff::testing
