// On the models that toys.h describes.
#include <thread>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tests/ocr/toy.h"
#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

const std::filesystem::path kTaskToys = SKIFF_TOY_OCR "/tasks";
const std::filesystem::path kToyPhoto = kTaskToys / "photo.bmp";
constexpr const char* kBothBoxes = "蓝 2 0.875 144 24 168 48; red 0 0.75 24 48 96 72; ";

std::string Listed(const std::vector<Detection>& objects) {
  std::string text;
  for (const Detection& one : objects) {
    absl::StrAppendFormat(&text, "%s %d %g %g %g %g %g; ", one.label, one.index, one.score,
                          one.left, one.top, one.right, one.bottom);
  }
  return text;
}

std::string ObjectsOf(const std::filesystem::path& model, const TaskOptions& options = {}) {
  return Listed(Detector::Load(model, options).Detect(kToyPhoto));
}

class ToyDetector : public ::testing::Test {
 protected:
  std::string With(const std::string& settings) const {
    folder_.Write("infer_cfg.yml", settings);
    return ObjectsOf(folder_.path());
  }
  ::testing::AssertionResult Refuses(std::string_view from, std::string_view to, ErrorCode code,
                                     std::vector<std::string> parts) const {
    parts.emplace_back("infer_cfg.yml");
    return Fails([&] { With(Replaced(clean_, from, to)); }, code, parts);
  }

  const ModelFolder folder_{kTaskToys / "detector"};
  const std::string clean_ = folder_.Read("infer_cfg.yml");
};

TEST(Classifier, GivesTheBestLabelsFirst) {
  const std::vector<Classification> classes =
      Classifier::Load(kTaskToys / "classifier").Classify(kToyPhoto);
  ASSERT_EQ(classes.size(), 2);
  EXPECT_EQ(classes[0].label, "red");
  EXPECT_EQ(classes[1].label, "蓝");
  EXPECT_EQ(classes[1].index, 2);
  const double red = std::exp(50.0 * 3 / 32);
  EXPECT_NEAR(classes[0].score, red / (red + 1 + std::exp(50.0 / 32)), 1e-5);
}

TEST(Classifier, OptionsComeBeforeSettings) {
  const auto labels = [](const TaskOptions& options) {
    std::string text;
    for (const auto& one : Classifier::Load(kTaskToys / "classifier", options).Classify(kToyPhoto))
      text += one.label;
    return text;
  };
  EXPECT_EQ(labels({.labels = {"a", "b", "c"}, .top_k = 3}), "acb");
  EXPECT_EQ(labels({.min_score = 0.5}), "red");
  EXPECT_EQ(labels({.transform = {.bgr = true}}), "蓝red");
  EXPECT_TRUE(Fails([&] { labels({.labels = {"a"}}); }, ErrorCode::kInvalidArgument,
                    {"3 classes", "labels for 1"}));
  EXPECT_TRUE(Fails([&] { labels({.top_k = 0}); }, ErrorCode::kInvalidArgument, {"top_k"}));
}

TEST(Classifier, FindsPaddleClassLabelsBesideTheModel) {
  const ModelFolder folder(kTaskToys / "classifier");
  folder.Write("inference.yml",
               Replaced(folder.Read("inference.yml"), "label_list: [red, green, 蓝]",
                        "class_id_map_file: /data/set/names.txt"));
  const auto best = [&] { return Classifier::Load(folder.path()).Classify(kToyPhoto)[0].label; };
  EXPECT_TRUE(Fails(best, ErrorCode::kNotFound, {"names.txt", "labels"}));
  folder.Write("names.txt",
               "\xEF\xBB\xBF"
               "0 brick red\r\n1 green\r\n2 blue\r\n\r\n");
  EXPECT_EQ(best(), "brick red");
  folder.Write("names.txt", "0 red\n2 blue\n");
  EXPECT_TRUE(Fails(best, ErrorCode::kDataLoss, {"names.txt", "line 2"}));
}

TEST_F(ToyDetector, TakesEveryKindOfImageOnAnyThread) {
  const Detector detector = Detector::Load(folder_.path());
  const std::string encoded = ReadAll(kToyPhoto);
  ToyPage page(192, 96);
  page.Write("rrr", 24, 48).Write("b", 144, 24);
  std::jthread callers[4];
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      EXPECT_EQ(Listed(detector.Detect(kToyPhoto)), kBothBoxes);
      EXPECT_EQ(Listed(detector.Detect(BytesOf(encoded))), kBothBoxes);
      EXPECT_EQ(Listed(detector.Detect(page.pixels())), kBothBoxes);
    });
  }
  EXPECT_EQ(Listed(detector.Detect(ToyPage(1, 1).pixels())), "");
  EXPECT_TRUE(Fails([&] { detector.Detect(BytesOf(clean_)); }, ErrorCode::kDataLoss, {"image"}));
}

TEST_F(ToyDetector, BoxesAreInTheImagesPixelsHoweverItWasFitted) {
  for (const TransformOptions& fit : std::vector<TransformOptions>{
           {.width = 96, .height = 96},
           {.width = 96, .height = 96, .letterbox = true},
           {.width = 80, .height = 40, .short_side = 48},
       }) {
    EXPECT_EQ(ObjectsOf(folder_.path(), {.transform = fit}), kBothBoxes);
  }
  EXPECT_EQ(With(Replaced(Replaced(clean_, "false", "true"), "- type: Permute",
                          "- type: Permute\n- {type: PadStride, stride: 48}")),
            kBothBoxes);
}

TEST_F(ToyDetector, SettingsMayBeWrittenInAnyWay) {
  EXPECT_EQ(With("\xEF\xBB\xBF" + absl::StrReplaceAll(clean_, {{"\n", "  # Noted.\r\n"}})),
            kBothBoxes);
  EXPECT_EQ(With(R"(---
# Labels first.
label_list: ["red", 'green', 蓝]
usual: &usual {is_scale: True, mean: 0}
size: &size [48, 64]
Preprocess:
  - {type: Resize, target_size: *size, keep_ratio: False}
  - <<: *usual
    type: NormalizeImage
    std: [1., 1.0, 1e0]
  - type: Permute)"),
            kBothBoxes);
}

TEST_F(ToyDetector, NothingInTheSettingsIsSkipped) {
  EXPECT_TRUE(
      Refuses("Permute", "WarpAffine", ErrorCode::kUnimplemented, {"WarpAffine", "line 11"}));
  EXPECT_TRUE(Refuses("interp", "max_size", ErrorCode::kUnimplemented, {"max_size", "line 3"}));
  EXPECT_TRUE(Refuses("[48, 64]", "[48, wide]", ErrorCode::kDataLoss, {"target_size", "line 5"}));
  EXPECT_TRUE(Refuses("  std", " std", ErrorCode::kDataLoss, {"line 9"}));
  EXPECT_TRUE(Refuses("[1, 1, 1]", "[1, 0, 1]", ErrorCode::kDataLoss, {"std", "line 9"}));
}

TEST_F(ToyDetector, WithoutSettingsNothingIsGuessed) {
  folder_.Remove("infer_cfg.yml");
  EXPECT_TRUE(Fails([&] { ObjectsOf(folder_.path()); }, ErrorCode::kInvalidArgument,
                    {"infer_cfg.yml", "mean and deviation"}));
  EXPECT_EQ(ObjectsOf(folder_.path(), {.top_k = 1, .transform = {.deviation = {1}}}),
            "2 2 0.875 144 24 168 48; ");
}

TEST_F(ToyDetector, IsNoClassifier) {
  EXPECT_TRUE(Fails([&] { Classifier::Load(folder_.path()); }, ErrorCode::kInvalidArgument,
                    {"those of a Detector"}));
}

TEST(Segmenter, TheMaskHasTheImagesSize) {
  for (const TransformOptions& fit :
       std::vector<TransformOptions>{{}, {.width = 96, .height = 96, .letterbox = true}}) {
    const Segmenter segmenter = Segmenter::Load(kTaskToys / "segmenter", {.transform = fit});
    const Tensor mask = segmenter.Segment(kToyPhoto);
    ASSERT_EQ(ShapeOf(mask), (Dims{96, 192}));
    int wrong = 0;
    for (int i = 0; i < mask.size(); ++i) {
      const int row = i / 192 / 24;
      const int column = i % 192 / 24;
      const int wanted = row == 2 && column >= 1 && column <= 3 ? 1
                         : row == 1 && column == 6              ? 3
                                                                : 0;
      wrong += mask.values<int32_t>()[i] != wanted;
    }
    // Resizing may round off each corner.
    EXPECT_LE(wrong, 8);
    EXPECT_EQ(segmenter.LabelOf(3), "3");
  }
}

TEST(Transform, GivesAModelsInput) {
  EXPECT_EQ(ShapeOf(Transform::Load(kTaskToys / "detector").Apply(kToyPhoto)),
            (Dims{1, 3, 48, 64}));
  const Transform transform =
      Transform::Create({.width = 1, .height = 1, .mean = {0.5}, .deviation = {0.5, 0.25, 0.125}});
  EXPECT_TRUE(IsNear(transform.Apply(ToyPage(24, 24).Write("g", 0, 0).pixels()),
                     Tensor::Of<float>({-1, 2, -4}, {1, 3, 1, 1})));
}

TEST(Transform, AStripIsNotEnlargedPastWhatIsKept) {
  const Transform transform = Transform::Create({.width = 224, .height = 224, .short_side = 256});
  EXPECT_EQ(ShapeOf(transform.Apply(ToyPage(1'000'000, 1).pixels())), (Dims{1, 3, 224, 224}));
}

}  // namespace
}  // namespace skiff::testing
