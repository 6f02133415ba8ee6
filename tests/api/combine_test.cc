// The conformance suite holds the bytes of these files against Paddle's.
#include <cmath>
#include <limits>

#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum ErrorCode;
using enum VariableKind;

Vocabulary Tokens() { return {{"", 0}, {"café", -1}, {"模型", 2}}; }
Tensor Ragged() { return Tensor::Of({1.0F, 2.0F, 3.0F}, {3}).WithLod({{0, 2}, {0, 1, 3}}); }

Tensor TensorAt(const std::vector<Variable>& variables, size_t position) {
  return std::get<Tensor>(variables.at(position));
}

TEST(Combine, KeepsEveryDtypeAndShape) {
  std::vector<Variable> saved = {Random({}), Random({0, 3})};
  for (int dtype = 0; dtype <= static_cast<int>(DataType::kFloat64); ++dtype) {
    saved.emplace_back(ops::Cast(Tensor::Of({0, 1, 100}, {3, 1}), static_cast<DataType>(dtype)));
  }
  const std::vector<Variable> loaded = LoadVariablesFromBytes(SaveVariablesToBytes(saved));
  ASSERT_EQ(loaded.size(), saved.size());
  for (size_t i = 0; i < saved.size(); ++i)
    EXPECT_TRUE(IsSame(TensorAt(loaded, i), TensorAt(saved, i)));
}

TEST(Combine, MixesVocabulariesWithRaggedTensors) {
  const TempDir folder;
  const auto path = folder.path() / "new/folders/all";
  const std::vector<Variable> saved = {Tokens(), Ragged(), Vocabulary()};
  SaveVariables(path, saved);
  EXPECT_TRUE(std::ranges::equal(BytesOf(ReadAll(path)), SaveVariablesToBytes(saved)));
  const auto loaded = LoadVariables(path, {.kinds = {kVocabulary, kTensor, kVocabulary}});
  EXPECT_EQ(std::get<Vocabulary>(loaded[0]), Tokens());
  EXPECT_TRUE(IsSame(TensorAt(loaded, 1), Ragged()));
  EXPECT_EQ(TensorAt(loaded, 1).lod(), Ragged().lod());
  EXPECT_EQ(std::get<Vocabulary>(loaded[2]), Vocabulary());
}

TEST(Combine, Float16NarrowsFloatsAlone) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::vector<Variable> saved = {Random({600'001}), Tensor::Of({2049}, {1}), Ragged(),
                                       Tensor::Of({65519.0, -kInfinity, std::nan("")}, {3})};
  for (const auto& loaded : {LoadVariablesFromBytes(SaveVariablesToBytes(saved, {.fp16 = true})),
                             LoadVariablesFromBytes(SaveVariablesToBytes(saved), {.fp16 = true})}) {
    for (const size_t i : {0, 2, 3}) {
      EXPECT_TRUE(IsSame(TensorAt(loaded, i), ops::Cast(TensorAt(saved, i), DataType::kFloat16)));
    }
    EXPECT_TRUE(IsSame(TensorAt(loaded, 1), TensorAt(saved, 1)));
    EXPECT_EQ(TensorAt(loaded, 2).lod(), Ragged().lod());
  }
}

TEST(Combine, ASaveThatFailsLeavesTheOldFile) {
  const TempDir folder;
  const auto path = folder.Write("all", "old");
  const std::vector<Variable> large = {Random({100'000}), Tensor::Of({1.0F, -65520.0F}, {2})};
  const std::vector<std::string> overflow = {"variable 1", "-65520", "too large for float16"};
  EXPECT_TRUE(
      Fails([&] { SaveVariables(path, large, {.fp16 = true}); }, kInvalidArgument, overflow));
  EXPECT_TRUE(Fails([&] { LoadVariablesFromBytes(SaveVariablesToBytes(large), {.fp16 = true}); },
                    kInvalidArgument, overflow));
  EXPECT_TRUE(Fails([&] { SaveVariables(path, large, {.overwrite = false}); }, kFileAccess,
                    {"all", "exists"}));
  EXPECT_TRUE(Fails([&] { SaveVariables(path, {}); }, kInvalidArgument, {"no variables"}));
  EXPECT_TRUE(Fails([&] { SaveVariables(path, {Vocabulary{{"\xFF", 1}}}); }, kInvalidArgument,
                    {"\\xFF", "UTF-8"}));
  GraphBuilder builder;
  const Tensor symbolic = builder.Input("x", DataType::kFloat32, {1});
  EXPECT_TRUE(Fails([&] { SaveVariables(path, {symbolic}); }, kInvalidArgument, {"symbolic"}));
  EXPECT_EQ(ReadAll(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Combine, SaysWhyAFileDoesNotSuit) {
  const TempDir folder;
  const auto path = folder.path() / "all";
  EXPECT_TRUE(Fails([&] { LoadVariables(path); }, kNotFound, {"all"}));
  SaveVariables(path, {Ragged(), Ragged()});
  EXPECT_TRUE(Fails([&] { LoadVariables(path, {.kinds = {kTensor}}); }, kDataLoss,
                    {"all", "left after 1 variable"}));
  EXPECT_TRUE(Fails([&] { LoadVariables(path, {.kinds = {kTensor, kTensor, kTensor}}); }, kDataLoss,
                    {"variable 2", "ends before"}));
  EXPECT_TRUE(
      Fails([&] { LoadVariables(path, {.kinds = {kVocabulary}}); }, kDataLoss, {"no vocabulary"}));
  Ragged().Save(path);
  EXPECT_TRUE(Fails([&] { LoadVariables(path); }, kDataLoss, {"NumPy"}));
}

TEST(Combine, DamageGivesAnErrorOrAResult) {
  const std::vector<std::byte> whole = SaveVariablesToBytes({Ragged(), Tokens(), Random({2, 2})});
  const LoadVariablesOptions options = {.kinds = {kTensor, kVocabulary, kTensor}};
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(Fails([&] { LoadVariablesFromBytes(std::span(whole).first(size), options); },
                      kDataLoss, {}));
    for (const int value : {0x01, 0x7F, 0xFF}) {
      std::vector<std::byte> damaged = whole;
      damaged[size] = static_cast<std::byte>(value);
      try {
        LoadVariablesFromBytes(damaged, options);
      } catch (const Error& error) {
        EXPECT_THAT(error.code(), ::testing::AnyOf(kDataLoss, kUnimplemented)) << error.what();
      }
    }
  }
}

TEST(CombineOps, EagerCallsNeedNoPermission) {
  const TempDir folder;
  const std::string path = (folder.path() / "all").generic_string();
  const std::vector<Tensor> saved = {Random({2, 3}), Tensor::Of({7}, {})};
  ops::SaveCombine(saved, {.file_path = path});
  const auto loaded =
      ops::LoadCombine({.file_path = path, .load_as_fp16 = true, .dtypes = {"float32", "int32"}});
  EXPECT_TRUE(IsSame(loaded.out[0], ops::Cast(saved[0], DataType::kFloat16)));
  EXPECT_TRUE(IsSame(loaded.out[1], saved[1]));
  EXPECT_TRUE(Fails([&] { ops::LoadCombine({.file_path = path, .dtypes = {"float32", "int64"}}); },
                    kDataLoss, {"variable 1", "holds int32, not int64"}));
}

TEST(CombineOps, AreNeitherFoldedNorDropped) {
  const TempDir folder;
  const std::string path = (folder.path() / "all").generic_string();
  const NamedTensors inputs = {{"x", Random({2})}};
  const NamedTensors weights = {{"w", Random({2})}};
  const std::vector<std::string> script = {"unused = save_combine(w, file_path = '" + path + "')",
                                           "out = exp(x)"};
  const Model model = ScriptedModel(script, inputs, weights, {.allow_file_access = true});
  for (int run = 0; run < 2; ++run) {
    EXPECT_FALSE(std::filesystem::exists(path));
    model.Run(InputsOf(inputs));
    EXPECT_TRUE(IsSame(TensorAt(LoadVariables(path), 0), weights.at("w")));
    std::filesystem::remove(path);
  }
  EXPECT_TRUE(Fails([&] { ScriptedModel(script, inputs, weights); }, kInvalidArgument,
                    {"allow_file_access"}));
}

TEST(CombineOps, AreFoundInBodiesAndCallees) {
  const TempDir folder;
  const std::string path = (folder.path() / "all").generic_string();
  const std::string body = Replaced(R"(
      {"#": "1.save_combine", "I": [{"%": -1}], "O": [{"%": 4, "TT": {"#": "NULL"}}],
       "A": [{"N": "file_path", "AT": {"#": "0.a_str", "D": "PATH"}}]},
      {"#": "1.logical_not", "I": [{"%": 1}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 5}, {"%": -1}], "A": [], "O": []})",
                                    "PATH", path);
  EXPECT_TRUE(Fails([&] { PirLoop(body, {}); }, kInvalidArgument,
                    {"while", "save_combine", "allow_file_access"}));

  GraphBuilder builder;
  const Tensor x = builder.Input("x", DataType::kFloat32, {3});
  PirLoop(body, {.allow_file_access = true}).Run({Tensor::Of({true}, {}), x});
  EXPECT_TRUE(
      Fails([&] { builder.Build({{"y", ops::Exp(x)}}); }, kInvalidArgument, {"allow_file_access"}));
  const Tensor given = Random({3});
  builder.Build({{"y", ops::Exp(x)}}, {.allow_file_access = true}).Run({given});
  EXPECT_TRUE(IsSame(TensorAt(LoadVariables(path), 0), given));
}

}  // namespace
}  // namespace skiff::testing
