#include <future>

#include "tests/ocr/toy.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;
using enum ErrorCode;
using ::testing::IsEmpty;
using Point = TextLine::Point;

fs::path Toy(const char* name) { return fs::path(SKIFF_TOY_OCR) / name; }

Ocr LoadToy(const OcrOptions& options = {}) { return Ocr::Load(Toy("det"), Toy("rec"), options); }

std::vector<std::string> Texts(const std::vector<TextLine>& lines) {
  std::vector<std::string> texts(lines.size());
  std::ranges::transform(lines, texts.begin(), &TextLine::text);
  return texts;
}

// A copy of a toy model's folder, with one file replaced.
fs::path Edited(const TempDir& folder, const char* model, const std::string& file,
                std::string_view contents) {
  fs::copy(Toy(model), folder.path() / model,
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  return folder.Write(model + ("/" + file), contents).parent_path();
}

TEST(Ocr, ReadsFilesBytesAndPixelsAlike) {
  const Ocr ocr = LoadToy();
  const std::vector<TextLine> lines = ocr.Read(Toy("page.bmp"));
  ASSERT_THAT(Texts(lines), ElementsAre("红g b", "gb"));
  EXPECT_GT(lines[0].confidence, 0.9);
  // The core spans 95 x 23 from (40, 30), and grows by 1.5 times its area over its perimeter.
  EXPECT_THAT(lines[0].corners,
              ElementsAre(Point{26, 16}, Point{149, 16}, Point{149, 67}, Point{26, 67}));
  EXPECT_EQ(ocr.Read(BytesOf(ReadAll(Toy("page.bmp")))), lines);
  const Tensor image = ReadImage(Toy("page.bmp"));
  EXPECT_EQ(ocr.Read(Pixels{image.bytes(), 320, 192, PixelFormat::kRgb}), lines);
  EXPECT_THAT(Texts(ocr.Read(Pixels{image.bytes(), 320, 192, PixelFormat::kBgr})),
              ElementsAre("bg 红", "g红"));
  EXPECT_THAT(Texts(ocr.Read(Pixels{image.bytes(), 96, 192, PixelFormat::kRgb, 960})),
              ElementsAre("红g"));
}

TEST(Ocr, GivesOnlyAllowedCharactersAndSpaces) {
  const auto read = [](const char* allowed) {
    return LoadToy({.min_confidence = 0, .allowed_characters = allowed}).Read(Toy("page.bmp"));
  };
  EXPECT_THAT(Texts(read("bg")), ElementsAre("g b", "gb"));
  EXPECT_THAT(Texts(read("红 红")), ElementsAre("红"));
  EXPECT_THAT(Texts(read("红gb")), ElementsAre("红g b", "gb"));
  EXPECT_EQ(read("b")[0].corners, read("")[0].corners);
  EXPECT_TRUE(
      Fails([&] { read("g🚤x"); }, kInvalidArgument, {"allowed_characters", "lacks 'x🚤'"}));
  EXPECT_TRUE(Fails([&] { read("g\xFF"); }, kInvalidArgument, {"not UTF-8"}));
}

TEST(Ocr, GoesRowByRowAndAlongEachRow) {
  ToyPage page(480, 256);
  page.Write("gb", 300, 30).Write("rg", 40, 38).Write("bg", 300, 150).Write("gr", 40, 140);
  EXPECT_THAT(Texts(LoadToy().Read(page.pixels())), ElementsAre("红g", "gb", "g红", "bg"));
}

TEST(Ocr, ReadsColumnsDownAndFromTheRight) {
  ToyPage page(256, 256);
  page.Write("rgb", 40, 40, 0, 1).Write("gbrg", 160, 40, 0, 1);
  EXPECT_THAT(Texts(LoadToy().Read(page.pixels())), ElementsAre("gb红g", "红gb"));
}

// The toy recogniser is as sure of a line either way up.
TEST(Ocr, TheClassifierTurnsAPageOnlyForLongLines) {
  const Ocr ocr = LoadToy({.classifier = Toy("cls")});
  ToyPage page(320, 256);
  page.Write("rgrgbgbg", 240, 180, -1).Write("r b", 240, 40, -1);
  EXPECT_THAT(Texts(LoadToy().Read(page.pixels())), ElementsAre("b 红", "gbgbg红g红"));
  const std::vector<TextLine> lines = ocr.Read(page.pixels());
  ASSERT_THAT(Texts(lines), ElementsAre("红g红gbgbg", "红 b"));
  EXPECT_GT(lines[0].corners[0].x, lines[0].corners[1].x);

  EXPECT_THAT(Texts(ocr.Read(ToyPage(320, 256).Write("bgr", 40, 40).pixels())),
              ElementsAre("bg红"));
}

TEST(Ocr, GivesRightToLeftScriptsInLogicalOrder) {
  const TempDir folder;
  const Ocr ocr = LoadToy({.dictionary = folder.Write("d", "א\nב\n7\n")});
  ToyPage page(640, 160);
  page.Write("rg", 40, 40).Write("b rgr gr", 300, 40);
  EXPECT_THAT(Texts(ocr.Read(page.pixels())), ElementsAre("אב אבא 7", "בא"));
}

TEST(Ocr, ALineAcrossTheSeamsOfTilesIsWhole) {
  ToyPage page(960, 960);
  for (int y = 20; y < 900; y += 70) page.Write("rgbrgbrgbrgbrgbrgbrgbrgbrgbrgb", 100, y);
  const std::vector<TextLine> whole = LoadToy().Read(page.pixels());
  ASSERT_EQ(whole.size(), 13);
  // This limit leaves room for tiles of a tenth of the page.
  const auto tiled = LoadToy({.load_options = {.memory_limit = 6 << 20}}).Read(page.pixels());
  ASSERT_EQ(Texts(tiled), Texts(whole));
  for (size_t i = 0; i < whole.size(); ++i) EXPECT_EQ(tiled[i].corners, whole[i].corners);
}

TEST(Ocr, ALongLineLosesNothingBetweenItsWindows) {
  std::string cells;
  std::string wanted;
  for (int i = 0; i < 150; ++i) {
    cells += i % 7 == 0 ? "r gb" : "rgb";
    wanted += i % 7 == 0 ? "红 gb" : "红gb";
  }
  ToyPage page(12000, 96);
  EXPECT_THAT(Texts(LoadToy().Read(page.Write(cells, 40, 36).pixels())), ElementsAre(wanted));
}

TEST(Ocr, ALineThatFillsItsImageGetsAMarginOfItsPaper) {
  const ToyPage page = ToyPage(192, 32).Write("rgb", 0, 4);
  std::vector<std::byte> grainy(page.pixels().bytes.begin(), page.pixels().bytes.end());
  for (size_t i = 0; i < grainy.size(); ++i) grainy[i] &= ~static_cast<std::byte>(i / 3 % 16);
  const std::vector<TextLine> lines = LoadToy().Read(Pixels{grainy, 192, 32, PixelFormat::kRgb});
  ASSERT_THAT(Texts(lines), ElementsAre("红gb"));
  EXPECT_EQ(lines[0].corners[0], (Point{0, 0}));
}

TEST(Ocr, ABlankImageOfAnyShapeHasNoLines) {
  for (const auto& [width, height] : {std::pair(1, 1), {500, 300}, {1, 9000}, {9000, 1}}) {
    EXPECT_THAT(LoadToy().Read(ToyPage(width, height).pixels()), IsEmpty());
  }
}

TEST(Ocr, OptionsComeBeforeTheSettingsFile) {
  const TempDir folder;
  const fs::path detector =
      Edited(folder, "det", "inference.yml",
             "\xEF\xBB\xBF"
             "Hpi: {a: &one [1], b: *one}\r\nPreProcess:\r\n  transform_ops:\r\n"
             "  - DetResizeForTest: null\r\n  - NormalizeImage: {scale: 1./255.}\r\n"
             "PostProcess:\r\n  name: DBPostProcess\r\n  unclip_ratio: 0\r\n");
  const auto corner = [&](const OcrOptions& options) {
    return Ocr::Load(detector, Toy("rec"), options).Read(Toy("page.bmp")).at(0).corners[0];
  };
  EXPECT_EQ(corner({}), (Point{40, 30}));
  EXPECT_EQ(corner({.unclip_ratio = 1.5}), (Point{26, 16}));
  EXPECT_THAT(LoadToy({.min_confidence = 1}).Read(Toy("page.bmp")), IsEmpty());
}

TEST(Ocr, TakesTheDictionaryFromAFileOrTheSettings) {
  const TempDir folder;
  for (const char* text : {"\xEF\xBB\xBFx\r\ny\r\nz\r\n", "x \ny\t\nz", "x\ny\nz\n\n\n",
                           "x\ry\rz\r", "x\ny\nz\n \n"}) {
    EXPECT_THAT(Texts(LoadToy({.dictionary = folder.Write("d", text)}).Read(Toy("page.bmp"))),
                ElementsAre("xy z", "yz"));
  }
  const fs::path recognizer =
      Edited(folder, "rec", "inference.yml",
             "PostProcess:\n  character_dict:\n  - ''''\n  - \u3000\n  - null\n");
  EXPECT_EQ(Ocr::Load(Toy("det"), recognizer).Read(Toy("page.bmp")).at(0).text, "'\u3000 null");
}

TEST(Ocr, AnEmptyLineInADictionaryShiftsNoCharacter) {
  const TempDir folder;
  const auto read_with = [&](std::string_view text) {
    return Texts(LoadToy({.dictionary = folder.Write("d", text)}).Read(Toy("page.bmp")));
  };
  EXPECT_TRUE(Fails([&] { read_with("\nx\ny\nz\n"); }, kDataLoss, {"line 1 is empty"}));
  EXPECT_TRUE(Fails([&] { read_with("x\r\ny\r\n\r\nz"); }, kDataLoss, {"line 3 is empty"}));
  EXPECT_THAT(read_with("\nx\ny\nz\n \n"), ElementsAre("xy z", "yz"));
  EXPECT_THAT(read_with("x\n\ny\n\nz\n"), ElementsAre("xy z", "yz"));
  // With one character too few, it was a space.
  EXPECT_THAT(read_with("x\n\nz\n"), ElementsAre("x z", "z"));
}

TEST(Ocr, SaysWhatIsWrongWithItsFiles) {
  const TempDir folder;
  const auto with_dictionary = [&](std::string_view text) {
    return [&, text] { LoadToy({.dictionary = folder.Write("d", text)}); };
  };
  EXPECT_TRUE(Fails(with_dictionary("x\ny\n"), kInvalidArgument,
                    {(folder.path() / "d'").string(), "2 characters", "3 or 4"}));
  EXPECT_TRUE(Fails(with_dictionary("\xBA\xEC\ny\nz\n"), kDataLoss, {"not UTF-8"}));
  EXPECT_TRUE(Fails([&] { Ocr::Load(Toy("det"), Edited(folder, "rec", "keys.txt", "")); },
                    kNotFound, {"several dictionaries"}));
  EXPECT_TRUE(Fails([] { Ocr::Load(Toy("rec"), Toy("det")); }, kInvalidArgument,
                    {"detector '", "seems to be a recogniser"}));
  EXPECT_TRUE(Fails([] { LoadToy({.classifier = SourcePath("tools/demo/pir")}); }, kInvalidArgument,
                    {"classifier '"}));
  const auto with_settings = [&](const std::string& yaml) {
    return [&, yaml] { Ocr::Load(Edited(folder, "det", "inference.yml", yaml), Toy("rec")); };
  };
  EXPECT_TRUE(Fails(with_settings("a: 1\nb: [\n"), kDataLoss, {"inference.yml", "line 3"}));
  EXPECT_TRUE(Fails(with_settings(std::string(1 << 20, '[')), kDataLoss, {"nested too deeply"}));
  EXPECT_TRUE(
      Fails(with_settings("PostProcess: {thresh: low}"), kDataLoss, {"PostProcess.thresh"}));
  EXPECT_TRUE(Fails(with_settings("PostProcess: {name: PSEPostProcess}"), kUnimplemented, {"PSE"}));
  EXPECT_TRUE(Fails([] { LoadToy({.max_side = 5}); }, kInvalidArgument, {"max_side is 5"}));
}

TEST(Ocr, SaysWhatIsWrongWithAnImage) {
  const Ocr ocr = LoadToy();
  const auto reading = [&](const std::string& bytes) {
    return [&, bytes] { ocr.Read(BytesOf(bytes)); };
  };
  const std::string page = ReadAll(Toy("page.bmp"));
  EXPECT_TRUE(Fails([&] { ocr.Read("nowhere.png"); }, kNotFound, {"'nowhere.png'"}));
  EXPECT_TRUE(Fails([&] { ocr.Read(Toy("det")); }, kInvalidArgument, {"folder"}));
  EXPECT_TRUE(Fails(reading(""), kDataLoss, {"empty"}));
  EXPECT_TRUE(Fails(reading("%PDF-1.7"), kUnimplemented, {"PDF"}));
  EXPECT_TRUE(Fails(reading(page.substr(0, 9000)), kDataLoss, {"cut short"}));
  EXPECT_TRUE(Fails(reading(std::string(page).replace(20, 1, "\x10")), kResourceExhausted,
                    {"1048896 x 192", "128 million"}));
  EXPECT_TRUE(Fails([&] { ocr.Read(Pixels{BytesOf(page), 3, 2, PixelFormat::kRgb}); },
                    kInvalidArgument, {"18 bytes"}));
  EXPECT_TRUE(Fails([&] { ocr.Read(Pixels{BytesOf(page), 3, 2, PixelFormat::kRgba, 11}); },
                    kInvalidArgument, {"stride"}));
  EXPECT_TRUE(
      Fails([&] { ocr.Read(Toy("page.bmp"), {.deadline = std::chrono::steady_clock::now()}); },
            kDeadlineExceeded, {}));
}

TEST(Ocr, DecodingHeedsTheMemoryLimitBeforeItReadsPixels) {
  const Ocr ocr = LoadToy({.load_options = {.memory_limit = 8 << 20}});
  const std::string bitmap = ToyPage(2000, 2000).AsBmp();
  EXPECT_TRUE(Fails([&] { ocr.Read(BytesOf(bitmap)); }, kResourceExhausted, {"12000000 bytes"}));
  const std::vector<std::byte> rgba(4 * 2000 * 2000);
  EXPECT_TRUE(Fails([&] { ocr.Read(Pixels{rgba, 2000, 2000, PixelFormat::kRgba}); },
                    kResourceExhausted, {"16000000 bytes"}));
}

TEST(Ocr, ConcurrencyGivesTheSerialResults) {
  // The limit makes them wait for each other.
  const Ocr ocr = LoadToy({.classifier = Toy("cls"), .load_options = {.memory_limit = 6 << 20}});
  const std::vector<TextLine> wanted = ocr.Read(Toy("page.bmp"));
  std::vector<std::future<void>> threads(4);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (int i = 0; i < 10; ++i) EXPECT_EQ(ocr.Read(Toy("page.bmp")), wanted);
      ocr.ReleaseIdleMemory();
    });
  }
}

}  // namespace
}  // namespace skiff::testing
