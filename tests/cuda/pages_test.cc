// OCR on a card: the CPU's lines, for few waits, launches and bytes.
#include <future>

#include "core/vision/card_model.h"
#include "tests/cuda/on_each_gpu.h"
#include "tests/ocr/toy.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using vision::CardModel;

class CudaPages : public OnEachGpu {
 protected:
  // The GPU pack has the toy models beside the demo's.
  static std::filesystem::path Toy(const char* name) {
    return (std::getenv("SKIFF_SOURCE_DIR") ? SourcePath("toy_ocr") : SKIFF_TOY_OCR) / name;
  }
  static Ocr Load(Place device, OcrOptions options = {}) {
    options.load_options.device = device;
    return Ocr::Load(Toy("det"), Toy("rec"), options);
  }

  static void ExpectSame(const std::vector<TextLine>& got, const std::vector<TextLine>& wanted) {
    ASSERT_FALSE(wanted.empty());
    ASSERT_EQ(got.size(), wanted.size());
    for (size_t i = 0; i < got.size(); ++i) {
      EXPECT_EQ(got[i].text, wanted[i].text);
      EXPECT_EQ(got[i].corners, wanted[i].corners);
      EXPECT_NEAR(got[i].confidence, wanted[i].confidence, 0.01);
    }
  }
  void Check(const Pixels& pixels, const OcrOptions& options = {}) const {
    ExpectSame(Load(device_, options).Read(pixels), Load({}, options).Read(pixels));
  }

  // Lines of many lengths.
  static ToyPage FiftyLines() {
    ToyPage page(960, 3300);
    for (int line = 0; line < 50; ++line) {
      std::string text;
      for (int cell = 0; cell < 3 + line * 7 % 32; ++cell) text += "rgb"[cell % 3];
      page.Write(text, 40, 40 + 64 * line);
    }
    return page;
  }
};

TEST_P(CudaPages, AreSampledToTheSameBytesAsOnTheHost) {
  GraphBuilder graph;
  const Model same =
      graph.Build({{"y", ops::Abs(graph.Input("x", DataType::kFloat32, {-1, 3, -1, -1}))}},
                  {.device = device_});
  const vision::Normalization normalization = vision::Normalization::ImageNet();
  vision::Budget budget(1 << 30);
  const auto model_of = [&](CardModel::Parts parts) {
    return CardModel(
        same, {.device = device_}, parts, normalization,
        [](const Tensor& input, const Tensor&) { return std::vector{input}; }, 1, budget);
  };
  const CardModel boxes = model_of(CardModel::Parts::kBoxes);
  const CardModel areas = model_of(CardModel::Parts::kAreas);
  const Tensor noise =
      ops::Cast(ops::Scale(Random({90, 300}), {.scale = 127, .bias = 128}), DataType::kUint8);
  for (const PixelFormat format : {PixelFormat::kGray, PixelFormat::kRgb, PixelFormat::kBgr}) {
    vision::Sheet sheet(vision::Picture::Of({noise.bytes(), 97, 90, format, 300}, {}), device_);
    for (int quarters = 0; quarters < 4; ++quarters, sheet.Turn(vision::Turn::kClockwise)) {
      const auto expect = [&](const CardModel& model, CardModel::Part part,
                              const vision::Picture& wanted) {
        EXPECT_TRUE(IsSame(ops::Unsqueeze(model.Run(sheet, {&part, 1}, {})[0][0], {0}),
                           AsInput(wanted, normalization, part.width)));
      };
      for (const vision::Box& box : {vision::Box{{45, 40}, {1, 0}, 70, 50},
                                     {{45, 40}, {-1, 0}, 13, 9},
                                     {{80, 5}, {1, 0}, 60, 30},
                                     {{45, 40}, {0.8, 0.6}, 150, 20}}) {
        expect(boxes, {SamplingOf(box, 30, 12), 40, 12}, Cut(sheet.picture(), box, 30, 12));
      }
      for (const double scale : {0.13, 0.39, 1.0, 2.0}) {
        expect(areas, {AreaSampling{scale, -3, 2}, 50, 40},
               Scaled(sheet.picture(), scale, {-3, 2, 47, 42}));
      }
    }
  }
}

TEST_P(CudaPages, GiveTheCpusLines) {
  const ToyPage upright = ToyPage(320, 192).Write("rg b", 40, 30).Write("gb", 100, 120);
  Check(upright.pixels());
  Check(upright.pixels(), {.min_confidence = 0, .allowed_characters = "bg"});
  Check(upright.pixels(), {.dilate = true, .load_options = {.memory_limit = 32 << 20}});
  Check(ToyPage(400, 192).Write("rgrgrgbgbgb", 340, 30, -1).pixels(), {.classifier = Toy("cls")});
  Check(ToyPage(192, 400).Write("rgrgrgbgbgb", 60, 40, 0, 1).pixels(), {.classifier = Toy("cls")});
  std::string long_line;
  for (int i = 0; i < 70; ++i) long_line += "rgb";
  Check(ToyPage(5200, 160).Write(long_line, 40, 60).pixels());
  EXPECT_TRUE(Load(device_).Read(ToyPage(100, 100).pixels()).empty());
}

TEST_P(CudaPages, OfFiftyLinesTakeFewWaits) {
  const ToyPage page = FiftyLines();
  const Ocr ocr = Load(device_);
  const DeviceCounts before = DeviceCountsOf(device_);
  const std::vector<TextLine> lines = ocr.Read(page.pixels());
  const DeviceCounts after = DeviceCountsOf(device_);
  EXPECT_EQ(lines.size(), 50);
  ExpectSame(lines, Load({}).Read(page.pixels()));
  EXPECT_LE(after.waits - before.waits, 6);
  // The picture goes up once, and the detector's map comes down as a byte for each of its pixels.
  const int64_t bytes = std::ssize(page.pixels().bytes);
  EXPECT_LT(after.uploaded_bytes - before.uploaded_bytes, 1.05 * bytes);
  EXPECT_LT(after.downloaded_bytes - before.downloaded_bytes, 0.15 * bytes);
}

TEST_P(CudaPages, AreReadByManyThreadsAtOnce) {
  const ToyPage page = ToyPage(320, 192).Write("rg b", 40, 30).Write("gb", 100, 120);
  const Ocr ocr = Load(device_);
  const std::vector<TextLine> wanted = ocr.Read(page.pixels());
  std::vector<std::future<std::vector<TextLine>>> readings;
  while (readings.size() < 12)
    readings.push_back(std::async(std::launch::async, [&] { return ocr.Read(page.pixels()); }));
  for (auto& reading : readings) EXPECT_EQ(reading.get(), wanted);
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaPages, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaPages, ::testing::Values(true));

}  // namespace
}  // namespace skiff::testing
