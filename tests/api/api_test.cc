#include <thread>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

constexpr ErrorCode kInvalid = ErrorCode::kInvalidArgument;

Model Digits(const LoadOptions& options = {}) {
  return Model::Load(SourcePath("tools/demo/pdmodel"), options);
}

TEST(Tensor, MayBeScalarOrEmpty) {
  EXPECT_EQ(Tensor::Of<int32_t>({7}, {}).ToString(), "int32[] 7");
  EXPECT_EQ(Tensor::Allocate(DataType::kBfloat16, {2, 0}).ToString(), "bfloat16[2, 0] []");
  EXPECT_EQ(Tensor().size(), 0);
}

TEST(Tensor, PrintsItsElements) {
  EXPECT_EQ(Tensor::Of<float>({1, 0.1F, -3, 4}, {2, 2}).ToString(),
            "float32[2, 2] [[1, 0.1], [-3, 4]]");
  EXPECT_EQ(Tensor::Allocate(DataType::kUint8, {99}).ToString(),
            "uint8[99] [0, 0, 0, ..., 0, 0, 0]");
}

TEST(Tensor, WrapsMemoryUntilTheLastCopyGoes) {
  auto values = std::make_shared<std::vector<float>>(4);
  const std::weak_ptr<void> watcher = values;
  Tensor tensor = Tensor::Wrap(std::span(*values), {2, 2}, values);
  const Tensor clone = tensor.Clone();
  (*std::exchange(values, nullptr))[3] = 5;
  EXPECT_EQ(tensor.values<float>()[3], 5);
  EXPECT_EQ(clone.values<float>()[3], 0);
  EXPECT_FALSE(watcher.expired());
  tensor = Tensor();
  EXPECT_TRUE(watcher.expired());
}

TEST(Tensor, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(Fails([] { Tensor::Of<float>({1, 2}, {3}); }, kInvalid,
                    {"float32[3]", "8 bytes were given"}));
  EXPECT_TRUE(Fails([] { Tensor::Allocate(DataType::kInt8, {-1}); }, kInvalid, {"negative"}));
  EXPECT_TRUE(Fails([] { Tensor::Allocate(DataType::kInt8, {1LL << 40, 1LL << 40}); },
                    ErrorCode::kResourceExhausted, {"too large"}));
  EXPECT_TRUE(Fails([] { Tensor::Allocate(DataType::kInt8, {1LL << 47}); },
                    ErrorCode::kResourceExhausted, {"cannot allocate"}));
  EXPECT_TRUE(Fails([] { Random({1}).ToVector<int64_t>(); }, kInvalid, {"float32, not int64"}));
}

TEST(Ops, ErrorsNameTheOpAndTheCause) {
  const Tensor x = Random({2, 3});
  EXPECT_TRUE(Fails([&] { ops::Add(x, Random({4})); }, kInvalid,
                    {"add on float32[2, 3], float32[4]", "broadcast"}));
  EXPECT_TRUE(
      Fails([&] { ops::Add(x, ops::Shape64(x)); }, kInvalid, {"'y' is int64", "'x' is float32"}));
  EXPECT_TRUE(Fails([&] { ops::Reshape(x, {4, -1}); }, kInvalid, {"6 elements", "[4, -1]"}));
  EXPECT_TRUE(Fails([&] { ops::Pool2d(Random({1, 1, 4, 4}), {2, 2}, {.adaptive = true}); },
                    ErrorCode::kUnimplemented, {"adaptive"}));
  EXPECT_TRUE(Fails([&] { CallOp("relu", {{"y", x}}); }, kInvalid, {"no input or attribute 'y'"}));
  EXPECT_TRUE(Fails([&] { CallOp("elementwise_add", {}); }, ErrorCode::kNotFound,
                    {"use that name for 'add'"}));
}

TEST(Ops, AttributesMayBeTensors) {
  const Tensor shape = Tensor::Of<int32_t>({3, -1}, {2});
  EXPECT_THAT(CallOp("reshape", {{"x", Random({2, 3})}, {"shape", shape}})[0].shape(),
              ElementsAre(3, 2));
}

TEST(Model, DescribesItself) {
  const Model model = Digits();
  ASSERT_EQ(model.inputs().size(), 1);
  EXPECT_EQ(model.inputs()[0].name, "image");
  EXPECT_THAT(model.inputs()[0].shape, ElementsAre(-1, 1, 8, 8));
  const Outputs outputs = model.Run({{"image", Random({3, 1, 8, 8})}});
  EXPECT_THAT(outputs[model.outputs()[0].name].shape(), ElementsAre(3, 10));
  EXPECT_TRUE(Fails([&] { outputs["nope"]; }, ErrorCode::kNotFound, {"'nope'", outputs.name(0)}));
  EXPECT_TRUE(Fails([&] { outputs[1]; }, ErrorCode::kNotFound, {"no output 1"}));
}

TEST(Model, StaysUsableAfterBadInputs) {
  const Model model = Digits();
  const Tensor image = Random({1, 1, 8, 8});
  const Tensor wanted = model.Run({image})[0];
  const std::pair<Inputs, std::vector<std::string>> mistakes[] = {
      {{{"picture", image}}, {"no input 'picture'", "takes 'image'"}},
      {{}, {"'image' is missing"}},
      {{image, image}, {"no input 1"}},
      {{{"image", image}, {"image", image}}, {"twice"}},
      {{Random({8, 8})}, {"'image' has rank 2", "takes rank 4"}},
      {{ops::Cast(image, DataType::kFloat64)}, {"'image' has dtype float64", "takes float32"}},
      {{Random({1, 3, 8, 8})}, {"conv2d", "(op 0", "3 channels", "takes 1"}},
      {{Random({1, 1, 0, 8})}, {"conv2d", "size 0"}},
      {{Random({1, 1, 80, 80})}, {"matmul", "cannot multiply"}}};
  for (const auto& [inputs, parts] : mistakes) {
    EXPECT_TRUE(Fails([&] { model.Run(inputs); }, kInvalid, parts));
    EXPECT_TRUE(IsSame(model.Run({image})[0], wanted));
  }
  EXPECT_THAT(model.Run({Random({0, 1, 8, 8})})[0].shape(), ElementsAre(0, 10));
}

TEST(Model, RefusesADeviceThatItCannotUse) {
  EXPECT_TRUE(Fails([] { Digits({.device = Place::Parse("cuda:99")}); }, ErrorCode::kUnavailable,
                    {"cannot use cuda:99"}));
}

TEST(Model, RowsOfABatchEqualTheRowsRunAlone) {
  const Tensor images = Random({150, 1, 8, 8});
  const Tensor together = Digits().Run({images})[0];
  const Model serial = Digits({.threads = 1});
  for (const int64_t row : {0, 77, 149}) {
    EXPECT_TRUE(IsSame(serial.Run({ops::Slice(images, {0}, {row}, {row + 1})})[0],
                       ops::Slice(together, {0}, {row}, {row + 1})));
  }
}

TEST(ModelConcurrency, ManyThreadsGetTheSerialResults) {
  const Model model = Digits();
  std::vector<Tensor> images;
  std::vector<Tensor> wanted;
  for (const int64_t batch : {1, 200, 3, 64})
    wanted.push_back(model.Run({images.emplace_back(Random({batch, 1, 8, 8}))})[0]);
  std::vector<std::jthread> threads(16);
  for (size_t first = 0; first < threads.size(); ++first) {
    threads[first] = std::jthread([&, first] {
      for (size_t i = first; i < first + 20; ++i) {
        EXPECT_TRUE(model.Run({images[i % 4]})[0].ToVector<float>() ==
                    wanted[i % 4].ToVector<float>());
      }
    });
  }
}

}  // namespace
}  // namespace skiff::testing
