#include "core/vision/decode.h"
#include "tests/ocr/toy.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum ErrorCode;
using Rgba = std::array<uint8_t, 4>;

TEST(Images, ACutOrDamagedFileGivesAnErrorOrPixels) {
  for (const char* name : {"small.jpg", "small.png"}) {
    const std::string whole = ReadAll(SourcePath("tests/vision") / name);
    EXPECT_THAT(ShapeOf(DecodeImage(BytesOf(whole))), ElementsAre(23, 37, 3));
    EXPECT_TRUE(Fails([&] { DecodeImage(BytesOf(whole.substr(0, whole.size() - 40))); }, kDataLoss,
                      {"cut short"}));
    for (size_t i = 0; i < whole.size(); ++i) {
      std::string damaged = whole;
      damaged[i] = static_cast<char>(damaged[i] ^ 1 << i % 8);
      try {
        EXPECT_EQ(DecodeImage(BytesOf(damaged)).rank(), 3);
      } catch (const Error& error) {
        EXPECT_NE(error.code(), kInternal);
      }
    }
  }
}

TEST(Images, EachDecoderHeedsTheCallsLimits) {
  std::stop_source stop;
  stop.request_stop();
  for (const auto& [decode, file] :
       {std::pair(&vision::DecodeJpeg, ReadAll(SourcePath("tests/vision/small.jpg"))),
        {&vision::DecodePng, ReadAll(SourcePath("tests/vision/small.png"))},
        {&vision::DecodeBmp, ToyPage(40, 24).AsBmp()}}) {
    const auto with = [&](const vision::CallLimits& limits) {
      return [&, limits] {
        vision::ByteSource bytes{std::string_view(file)};
        decode(bytes, limits);
      };
    };
    EXPECT_TRUE(Fails(with({.run = {.stop_token = stop.get_token()}}), kCancelled, {}));
    EXPECT_TRUE(Fails(with({.run = {.deadline = std::chrono::steady_clock::now()}}),
                      kDeadlineExceeded, {}));
    EXPECT_TRUE(Fails(with({.memory_limit = 2000}), kResourceExhausted, {"limit is 2000"}));
    EXPECT_NO_THROW(with({.memory_limit = 20000})());
  }
}

// What is put behind strokes of these inks, and a solid square of another colour, on nothing.
int BackgroundOf(const std::vector<Rgba>& inks, Rgba square = {}) {
  constexpr int kSide = 100;
  std::vector<Rgba> pixels(kSide * kSide);
  for (int i = kSide; i < kSide * kSide; ++i) {
    if (i % kSide >= 50) pixels[i] = square;
    if (i % kSide < 40 && i % 4 == 0) pixels[i] = inks[i / 4 % inks.size()];
  }
  return vision::Picture::Of({std::as_bytes(std::span(pixels)), kSide, kSide, PixelFormat::kRgba},
                             {})
      .Level(0, 0);
}

TEST(Images, TransparencyBecomesWhatHidesNoStroke) {
  constexpr Rgba kWhite = {255, 255, 255, 255};
  constexpr Rgba kBlack = {0, 0, 0, 255};
  EXPECT_EQ(BackgroundOf({kBlack}), 255);
  EXPECT_EQ(BackgroundOf({kBlack}, kWhite), 255);
  EXPECT_EQ(BackgroundOf({kWhite}), 0);
  EXPECT_EQ(BackgroundOf({kWhite}, {220, 30, 30, 255}), 0);
  EXPECT_EQ(BackgroundOf({kWhite}, kBlack), 0);
  EXPECT_EQ(BackgroundOf({kWhite, kBlack}), 128);
  EXPECT_EQ(BackgroundOf({kWhite, kBlack, {128, 128, 128, 255}}), 192);
}

TEST(Images, OneSideHasALimitOfItsOwn) {
  const std::vector<std::byte> row(kMaxImageSide + 1);
  EXPECT_TRUE(
      Fails([&] { vision::Picture::Of({row, kMaxImageSide + 1, 1, PixelFormat::kGray}, {}); },
            kResourceExhausted, {"2 million on a side"}));
}

}  // namespace
}  // namespace skiff::testing
