// The classes, on the models that tests/ocr/toy.h describes. The tests in Python have the real
// ones.
#include <future>

#include "core/ocr/script.h"
#include "tests/ocr/toy.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum ErrorCode;

const std::filesystem::path kToyDocuments = SKIFF_TOY_OCR;

DocumentReader ToyReader(const DocumentOptions& options = {}) {
  return DocumentReader::Load(kToyDocuments / "det", kToyDocuments / "rec", options);
}

// Its second page lacks its pixels.
Document ToyTiff() { return ToyReader().Open(kToyDocuments / "pages.tif"); }

bool HasPdfium() {
  return !Fails([] { ToyReader().Open(BytesOf("%PDF-1.7\n%%EOF")); }, kUnavailable,
                {"PDF package"});
}

TEST(Document, GivesBlocksLinesAndWordsOfOnePageAtATime) {
  const Document document = ToyTiff();
  ASSERT_EQ(document.PageCount(), 3);
  EXPECT_EQ(document.Read(3).text, "bg\n");
  const DocumentPage page = document.Read(1);
  EXPECT_EQ(std::tie(page.number, page.width, page.height), std::tuple(1, 320, 192));
  EXPECT_EQ(page.markdown, "红g b\n\ngb\n");
  const DocumentPage::Line& line = page.blocks.at(0).lines.at(0);
  ASSERT_EQ(line.words.size(), 2);
  EXPECT_EQ(line.words[1].text, "b");
  EXPECT_GT(line.words[1].corners[0].x, line.words[0].corners[0].x + 24);
  EXPECT_THAT(document.Image(1).shape(), ElementsAre(192, 320, 3));
}

TEST(Document, NamesThePageThatFails) {
  const Document document = ToyTiff();
  EXPECT_TRUE(Fails([&] { document.Read(2); }, kDataLoss, {"pages.tif', page 2", "cut short"}));
  EXPECT_TRUE(Fails([&] { document.Read(0); }, kInvalidArgument, {"its pages are 1 to 3"}));
  EXPECT_TRUE(Fails([&] { document.Read(1, {.deadline = std::chrono::steady_clock::now()}); },
                    kDeadlineExceeded, {"page 1"}));
  EXPECT_TRUE(Fails([] { ReadImage(kToyDocuments / "pages.tif"); }, kUnimplemented,
                    {"several pages", "DocumentReader"}));
}

TEST(Document, OwnsItsBytesAndServesManyThreads) {
  const Document document = ToyReader().Open(BytesOf(ReadAll(kToyDocuments / "pages.tif")));
  std::vector<std::future<std::string>> texts(8);
  for (auto& text : texts)
    text = std::async(std::launch::async, [&] { return document.Read(3).text; });
  for (auto& text : texts) EXPECT_EQ(text.get(), "bg\n");
}

TEST(Document, LeavesDoubtfulLinesOutOfItsBlocks) {
  const DocumentPage page =
      ToyReader({.ocr_options = {.min_confidence = 1}}).Open(kToyDocuments / "page.bmp").Read(1);
  EXPECT_TRUE(page.blocks.empty());
  EXPECT_EQ(page.left_out.size(), 2);
}

TEST(Document, SavesAllOrNothing) {
  const TempDir folder;
  const auto old = folder.Write("out.TXT", "old");
  EXPECT_TRUE(Fails([&] { ToyTiff().Save(old); }, kDataLoss, {"page 2"}));
  EXPECT_EQ(ReadAll(old), "old");
  const auto own = folder.Write("page.txt", ReadAll(kToyDocuments / "page.bmp"));
  const Document document = ToyReader().Open(own);
  document.Save(old);
  EXPECT_EQ(ReadAll(old), "红g b\ngb\n");
  EXPECT_TRUE(Fails([&] { document.Save(own); }, kInvalidArgument, {"own file"}));
  EXPECT_TRUE(Fails([&] { document.Save(folder.path() / "a.doc"); }, kInvalidArgument, {".md"}));
}

TEST(DocumentWriter, GoesOnPastAPageThatItCannotAdd) {
  const Document document = ToyTiff();
  const DocumentWriter writer = DocumentWriter::Create(DocumentFormat::kPdf);
  EXPECT_TRUE(Fails([&] { writer.Finish(); }, kInvalidArgument, {"at least one page"}));
  EXPECT_TRUE(Fails([&] { writer.Add(document, {.number = 2}); }, kDataLoss, {"page 2"}));
  std::string pdf = writer.Add(document, document.Read(3));
  pdf += writer.Add(document, document.Read(1));
  pdf += writer.Finish();
  EXPECT_TRUE(Fails([&] { writer.Finish(); }, kInvalidArgument, {"finished"}));
  if (!HasPdfium()) GTEST_SKIP() << "PDFium is not installed";
  const Document copy = ToyReader().Open(BytesOf(pdf));
  ASSERT_EQ(copy.PageCount(), 2);
  EXPECT_EQ(copy.Read(1).text, "bg\n");
  EXPECT_TRUE(copy.Image(2).ToVector<uint8_t>() == document.Image(1).ToVector<uint8_t>());
}

TEST(DocumentWriter, CopiesAPageTwiceAndOutlivesItsDocument) {
  if (!HasPdfium()) GTEST_SKIP() << "PDFium is not installed";
  const auto twice = [](const DocumentWriter& writer, const Document& document) {
    const std::string first = writer.Add(document, document.Read(1));
    return first + writer.Add(document, document.Read(1));
  };
  const DocumentWriter scanner = DocumentWriter::Create(DocumentFormat::kPdf);
  std::string scan = twice(scanner, ToyTiff());
  scan += scanner.Finish();
  const DocumentWriter copier = DocumentWriter::Create(DocumentFormat::kPdf);
  std::string copy = twice(copier, ToyReader().Open(BytesOf(scan)));
  copy += copier.Finish();
  const Document document = ToyReader().Open(BytesOf(copy));
  ASSERT_EQ(document.PageCount(), 2);
  EXPECT_EQ(document.Read(2).text, ToyTiff().Read(1).text);
}

TEST(DocumentWriter, LaysTextOfAnyScriptOverAPage) {
  if (!HasPdfium()) GTEST_SKIP() << "PDFium is not installed";
  const std::vector<std::vector<std::string>> lines = {
      {"Привет", "мир"}, {"שלום", "עולם"}, {"مرحبا", "بكم"}, {"𠮷野家", "🚤"}, {"नमस्ते", "(a)\\"}};
  // Invisible text is read only where it lies over some ink.
  ToyPage inked(320, 192);
  inked.Write("       ", 200, 8, 0, 1);
  const Document document = ToyReader().Open(BytesOf(inked.AsBmp()));
  DocumentPage page = document.Read(1);
  page.blocks = {{}};
  for (int top = 10; const std::vector<std::string>& words : lines) {
    const auto box = [&](int left, int right) {
      return std::array<TextLine::Point, 4>{
          {{left, top}, {right, top}, {right, top + 20}, {left, top + 20}}};
    };
    DocumentPage::Line line{.corners = box(170, 310),
                            .words = {{words[0], 1, box(170, 235)}, {words[1], 1, box(245, 310)}}};
    if (ocr::CountLetters(words[0]).right_to_left > 0)
      std::swap(line.words[0].corners, line.words[1].corners);
    page.blocks[0].lines.push_back(line);
    top += 34;
  }
  const DocumentWriter writer = DocumentWriter::Create(DocumentFormat::kPdf);
  std::string pdf = writer.Add(document, page);
  pdf += writer.Finish();
  const std::string text = ToyReader().Open(BytesOf(pdf)).Read(1).text;
  for (const std::vector<std::string>& words : lines)
    EXPECT_THAT(text, HasSubstr(words[0] + " " + words[1]));
}

TEST(Script, WordsAreNumberedAsTheyAreRead) {
  EXPECT_THAT(ocr::WordsInLogicalOrder("one two", false), ElementsAre(0, 1));
  EXPECT_THAT(ocr::WordsInLogicalOrder("גב New York בא", true), ElementsAre(3, 1, 2, 0));
}

}  // namespace
}  // namespace skiff::testing
