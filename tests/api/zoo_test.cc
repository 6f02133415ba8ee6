// What published models do with inputs that they were not made for.
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

class Zoo : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!ZooPath("")) GTEST_SKIP() << "SKIFF_MODEL_ZOO is not set";
  }

  static Model Load(const std::string& name) { return Model::Load(*ZooPath("trained/" + name)); }
};

TEST_F(Zoo, ADetectorFindsNothingInABlankImageAndThenWorks) {
  const auto input = [](const std::string& name) {
    return Tensor::Load(*ZooPath("cases/ppyolo_tiny_coco/street/inputs/" + name + ".npy"));
  };
  const auto detect = [&](const Model& model, const Tensor& image) {
    return model.Run({{"image", image},
                      {"im_shape", input("im_shape")},
                      {"scale_factor", input("scale_factor")}})[0];
  };
  const Tensor first = detect(Load("ppyolo_tiny_coco"), input("image"));
  ASSERT_GT(first.size(), 0);
  const Model model = Load("ppyolo_tiny_coco");
  EXPECT_EQ(ShapeOf(detect(model, ops::FullLike(input("image")))), Dims({0, 6}));
  EXPECT_TRUE(IsSame(detect(model, input("image")), first));
}

TEST_F(Zoo, ErrorsNameTheOpItsPlaceAndTheShapes) {
  const auto fails = [](const std::string& name, const Tensor& x, std::vector<std::string> parts) {
    parts.emplace_back(", which writes '");
    return Fails([&] { Load(name).Run({x}); }, ErrorCode::kInvalidArgument, parts);
  };
  EXPECT_TRUE(
      fails("ppocrv3_det_ch", Random({1, 3, 0, 64}), {"conv2d", "(op ", "float32[1, 3, 0, 64]"}));
  EXPECT_TRUE(fails("mtcnn_pnet", Random({1, 3, 1, 1}), {"conv2d", "(op ", "float32[1, 3, 1, 1]"}));
  EXPECT_TRUE(fails("ppocr_v2.0_rec_japan", Random({1, 3, 64, 100}), {"(op ", "float32["}));
  const Tensor unknown_word =
      ops::Full({2, 1}, 1 << 30, {.dtype = DataType::kInt64}).WithLod({{0, 2}});
  EXPECT_TRUE(fails("lac_seg", unknown_word,
                    {"lookup_table (op ", "int64[2]", "1073741824 is out of range"}));
}

TEST_F(Zoo, ARaggedInputNeedsItsOffsets) {
  const Tensor words = ops::Full({2, 1}, 5, {.dtype = DataType::kInt64});
  const Model model = Load("rumor_lstm");
  EXPECT_TRUE(Fails([&] { model.Run({words}); }, ErrorCode::kInvalidArgument,
                    {"lstm", "give the model's input its LoD"}));
  EXPECT_EQ(ShapeOf(model.Run({words.WithLod({{0, 1, 2}})})[0]), Dims({2, 2}));
}

}  // namespace
}  // namespace skiff::testing
