#include "nlohmann/json.hpp"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

struct ModelBytes {
  explicit ModelBytes(const std::string& program_file)
      : program(ReadAll(SourcePath("tools/demo/" + program_file))),
        weights(ReadAll(SourcePath("tools/demo/" + program_file).replace_extension(".pdiparams"))) {
  }

  Model Load() const { return Model::FromBytes(BytesOf(program), BytesOf(weights)); }
  ::testing::AssertionResult LoadFails(ErrorCode code,
                                       const std::vector<std::string>& parts) const {
    return Fails([&] { Load(); }, code, parts);
  }

  std::string program;
  std::string weights;
};

constexpr const char* kPdmodel = "pdmodel/digits.pdmodel";
constexpr const char* kPir = "pir/digits.json";

::testing::AssertionResult AgreesWithPaddle(const Model& model) {
  return IsNear(model.Run({Tensor::Load(SourcePath("tools/demo/images.npy"))})[0],
                Tensor::Load(SourcePath("tools/demo/probabilities.npy")));
}

TEST(Load, TakesAFolderAFileAPrefixOrBytes) {
  for (const char* file : {kPdmodel, kPir}) {
    const std::filesystem::path program = SourcePath("tools/demo") / file;
    const std::filesystem::path folder = program.parent_path();
    for (const auto& path :
         {folder, folder / "", program, folder / "digits", folder / "digits.pdiparams"}) {
      EXPECT_TRUE(AgreesWithPaddle(Model::Load(path))) << path;
    }
    EXPECT_TRUE(AgreesWithPaddle(ModelBytes(file).Load()));
    EXPECT_TRUE(AgreesWithPaddle(Model::Load(program, {.optimize = false})));
  }
}

TEST(Load, SaysWhatIsMissing) {
  const TempDir folder;
  const auto load = [&] { Model::Load(folder.path()); };
  EXPECT_TRUE(Fails([&] { Model::Load(folder.path() / "absent"); }, ErrorCode::kNotFound,
                    {"absent", "no such file"}));
  folder.Write("config.json", "{}");
  EXPECT_TRUE(
      Fails(load, ErrorCode::kNotFound, {"no .onnx, .pdmodel, .json or __model__ program"}));
  folder.Write("a.json", ModelBytes(kPir).program);
  EXPECT_TRUE(Fails(load, ErrorCode::kNotFound, {"a.pdiparams", kNoSuchFile}));
  EXPECT_EQ(Inspect(folder.path()).inputs.at(0).name, "image");
  folder.Write("b.pdmodel", ModelBytes(kPdmodel).program);
  EXPECT_TRUE(Fails(load, ErrorCode::kInvalidArgument, {"several models (a, b)"}));
}

TEST(Load, RefusesARealNumberForAWholeOne) {
  ModelBytes pir(kPir);
  auto json = nlohmann::json::parse(pir.program);
  json["base_code"]["version"] = 2e61;
  pir.program = json.dump();
  EXPECT_TRUE(pir.LoadFails(ErrorCode::kDataLoss, {"must be whole"}));
}

TEST(Load, SaysThatOtherJsonIsNoProgram) {
  ModelBytes model(kPir);
  model.program = R"({"vocabulary": []})";
  EXPECT_TRUE(
      model.LoadFails(ErrorCode::kDataLoss, {"not a Paddle program", "lacks \"base_code\""}));
}

TEST(Load, ChecksEveryWeightRecord) {
  ModelBytes model(kPdmodel);
  const std::string weights = model.weights;
  model.weights = weights.substr(0, weights.size() - 1);
  EXPECT_TRUE(model.LoadFails(ErrorCode::kDataLoss, {"weight 'linear", "cut short"}));
  model.weights = weights + weights;
  EXPECT_TRUE(model.LoadFails(ErrorCode::kDataLoss, {"are left", "another model"}));
  model.weights = Replaced(weights, "\x08\x05\x10", "\x08\x02\x10");
  EXPECT_TRUE(
      model.LoadFails(ErrorCode::kDataLoss, {"(1 of ", "holds int32[", "declares float32["}));
}

TEST(Load, ListsAllUnknownOpsAtOnce) {
  ModelBytes pir(kPir);
  pir.program = Replaced(Replaced(pir.program, "1.softmax", "3.my_op"), "1.flatten", "1.crumple");
  EXPECT_TRUE(pir.LoadFails(ErrorCode::kUnimplemented, {"2 ops", "crumple, my_op"}));
}

TEST(Load, NeverIgnoresAnAttribute) {
  ModelBytes pir(kPir);
  const std::string program = pir.program;
  pir.program = Replaced(program, "\"dilations\"", "\"wobble\"");
  EXPECT_TRUE(
      pir.LoadFails(ErrorCode::kUnimplemented, {"conv2d (op ", "unknown attribute 'wobble'"}));
  pir.program = Replaced(program, "\"EXPLICIT\"", "\"MIRROR\"");
  EXPECT_TRUE(
      pir.LoadFails(ErrorCode::kInvalidArgument, {"'padding_algorithm' is 'MIRROR'", "'SAME'"}));
}

TEST(Load, RefusesANewerPirVersion) {
  ModelBytes pir(kPir);
  auto json = nlohmann::json::parse(pir.program);
  json["base_code"]["version"] = 99;
  pir.program = json.dump();
  EXPECT_TRUE(pir.LoadFails(ErrorCode::kUnimplemented, {"PIR version 99", "update Skiff"}));
}

TEST(Load, CutFilesAreErrors) {
  for (const char* file : {kPdmodel, kPir}) {
    const ModelBytes whole(file);
    for (const auto part : {&ModelBytes::program, &ModelBytes::weights}) {
      for (size_t size = 30; size < (whole.*part).size() * 9 / 10; size += 97) {
        ModelBytes cut = whole;
        (cut.*part).resize(size);
        ASSERT_TRUE(cut.LoadFails(ErrorCode::kDataLoss, {"cut short"})) << file << " at " << size;
      }
    }
  }
}

std::string Npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\x02\0", 8) + static_cast<char>(header.size()) +
         std::string(3, '\0') + header + data;
}

TEST(Npy, RoundTripsEveryDtypeAndShape) {
  const TempDir folder;
  for (int dtype = 0; dtype <= static_cast<int>(DataType::kFloat64); ++dtype) {
    if (DataType(dtype) == DataType::kBfloat16) continue;
    for (const Dims& shape : {Dims{}, Dims{3}, Dims{0, 2}, Dims{2, 3}}) {
      const Tensor tensor = ops::Cast(ops::Scale(Random(shape), {.scale = 50}), DataType(dtype));
      tensor.Save(folder.path() / "x.npy");
      EXPECT_TRUE(IsSame(Tensor::Load(folder.path() / "x.npy"), tensor));
    }
  }
}

TEST(Npy, ReadsBigEndianFortranOrder) {
  const TempDir folder;
  const std::string data("\0\1\0\4\0\2\0\5\0\3\1\0", 12);
  const auto file =
      folder.Write("x.npy", Npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}", data));
  EXPECT_TRUE(IsSame(Tensor::Load(file), Tensor::Of<int16_t>({1, 2, 3, 4, 5, 256}, {2, 3})));
}

TEST(Npy, ReadsFortranOrderOfAnyRank) {
  const TempDir folder;
  const auto load = [&](const std::string& shape, const std::string& data) {
    const std::string header = "{'descr': '|u1', 'fortran_order': True, 'shape': " + shape + "}";
    return Tensor::Load(folder.Write("x.npy", Npy(header, data))).ToVector<uint8_t>();
  };
  EXPECT_THAT(load("(2, 3, 2)", "\1\2\3\4\5\6\7\10\11\12\13\14"),
              ElementsAre(1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, 12));
  EXPECT_THAT(load("()", "\7"), ElementsAre(7));
  EXPECT_THAT(load("(1000000000, 0)", ""), ElementsAre());
}

TEST(Npy, ReadsEveryVersion) {
  const TempDir folder;
  std::string file = Npy("{'descr': '|u1', 'fortran_order': False, 'shape': (2L,), }", "\1\2");
  const auto load = [&] { return Tensor::Load(folder.Write("x.npy", file)).ToVector<uint8_t>(); };
  EXPECT_THAT(load(), ElementsAre(1, 2));
  file[6] = 3;
  EXPECT_THAT(load(), ElementsAre(1, 2));
  file[6] = 1;
  file.erase(10, 2);
  EXPECT_THAT(load(), ElementsAre(1, 2));
}

TEST(Npy, ChecksSizesBeforeItAllocates) {
  const TempDir folder;
  const auto load = [&](const std::string& header) {
    Tensor::Load(folder.Write("x.npy", Npy(header, "data")));
  };
  EXPECT_TRUE(Fails([&] { load("{'descr': '<f4', 'shape': (999999999999,)}"); },
                    ErrorCode::kDataLoss, {"x.npy", "cut short"}));
  EXPECT_TRUE(
      Fails([&] { load("{'descr': '<U4', 'shape': ()}"); }, ErrorCode::kUnimplemented, {"'<U4'"}));
  EXPECT_TRUE(Fails([&] { load("{}"); }, ErrorCode::kDataLoss, {"header"}));
}

}  // namespace
}  // namespace skiff::testing
