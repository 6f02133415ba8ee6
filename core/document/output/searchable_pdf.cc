#include "core/document/output/searchable_pdf.h"

#include "core/document/output/pdf_image.h"
#include "core/document/output/text_formats.h"
#include "core/ocr/bidi.h"

namespace skiff::document {
namespace {

constexpr std::string_view kFontName = "/SkiffText";

// What shows the page upright. Chinese and Japanese that run down a page are upright already.
int RotationFor(const DocumentPage& page) {
  const std::u32string text = CodePointsOf(page.text);
  const bool is_vertical =
      page.rotation == 90 &&
      2 * std::ranges::count_if(text, ocr::IsWrittenWithoutSpaces) > std::ssize(text);
  // A picture's bars and blots read as a character or two, whichever way up it is.
  const ocr::LetterCounts counts = ocr::CountLetters(page.text);
  const bool is_picture = counts.letters() + counts.digits < 3;
  return is_vertical || is_picture ? 0 : (4 - page.rotation / 90 % 4) % 4 * 90;
}

bool HasOwnText(const DocumentPage& page) {
  return std::ranges::any_of(page.blocks, [](const DocumentPage::Block& block) {
    return std::ranges::any_of(block.lines, &DocumentPage::Line::is_own_text);
  });
}

Box BoxOf(const std::array<TextLine::Point, 4>& corners) {
  std::array<Vec, 4> points;
  std::ranges::transform(corners, points.begin(),
                         [](TextLine::Point one) { return Vec{one.x + 0.5, one.y + 0.5}; });
  const Vec along = points[1] - points[0] + points[2] - points[3];
  return Box::Around(points, along.length() > 0 ? along.unit() : Vec{1, 0});
}

}  // namespace

std::string SearchablePdf::Add(const std::shared_ptr<const Source>& source,
                               const DocumentPage& page, const CallLimits& limits) {
  // Text that was not used would stand beside what was read in its place.
  const OriginalPage original =
      source->Original(page.number - 1, HasOwnText(page) || page.text.empty(), limits);
  try {
    if (source != source_) TurnTo(source);
    pages_.push_back(copier_ ? CopyPage(original, page, limits)
                             : AddImagePage(original, page, limits));
  } catch (...) {
    if (file_) file_->Undo();
    throw;
  }
  return file_->Take();
}

void SearchablePdf::TurnTo(const std::shared_ptr<const Source>& source) {
  const PdfObjects* objects = source->objects();
  const PdfCipher* cipher = objects != nullptr ? objects->cipher() : nullptr;
  if (cipher != nullptr && !pages_.empty() && !cipher->IsCoveredBy(file_->cipher())) {
    Fail(ErrorCode::kInvalidArgument,
         "it would lose its password or its restrictions among the pages before it; put it first, "
         "or in a PDF of its own");
  }
  const std::shared_ptr<const Source> earlier_source = std::exchange(source_, nullptr);
  const std::unique_ptr<PdfCopier> earlier = std::move(copier_);
  if (pages_.empty()) {
    file_.emplace(cipher);
    file_->Reserve();
    file_->Reserve();
  } else if (earlier != nullptr) {
    catalog_.Append(earlier->CopyCatalog(/*are_alone=*/false));
  }
  file_->Keep();
  if (objects != nullptr) copier_ = std::make_unique<PdfCopier>(*objects, *file_, field_names_);
  source_ = source;
  first_of_source_ = pages_.size();
}

int SearchablePdf::CopyPage(const OriginalPage& original, const DocumentPage& page,
                            const CallLimits& limits) {
  const Affine& map = original.pixels_to_pdf;
  int image = 0;
  std::string drawing;
  if (original.picture) {
    image = file_->Add(PdfImageOf(original, limits).object);
    const Vec size{1.0 * original.picture->width(), 1.0 * original.picture->height()};
    drawing = absl::StrCat("q ", PdfMatrix({map.x * size.x, map.y * -size.y, map({0, size.y})}),
                           "cm /Scan Do Q\n");
  }
  const auto contents = [&](std::string_view font_name) {
    return drawing + TextOf(page, /*is_copied=*/image == 0, map, font_name);
  };
  return copier_->CopyPage(page.number - 1, {contents, kFont, image, kPageTree, RotationFor(page)});
}

int SearchablePdf::AddImagePage(const OriginalPage& original, const DocumentPage& page,
                                const CallLimits& limits) {
  constexpr double kPointsToAnInch = 72;
  constexpr double kUsualDots = 300;
  // Viewers show no page with a longer or a shorter side.
  constexpr double kMostPoints = 14'400;
  constexpr double kFewestPoints = 3;
  double scale = kPointsToAnInch / (page.dots_per_inch > 0 ? page.dots_per_inch : kUsualDots);
  scale = std::max(scale, kFewestPoints / std::min(page.width, page.height));
  scale = std::min(scale, kMostPoints / std::max(page.width, page.height));
  const Vec size = Vec{1.0 * page.width, 1.0 * page.height} * scale;

  const PdfImage image = PdfImageOf(original, limits);
  const int picture = file_->Add(image.object);
  const int contents = file_->Add(PdfFile::DeflatedStream(absl::StrCat(
      "q ", PdfMatrix({{size.x, 0}, {0, size.y}, {}}), "cm ", PdfMatrix(image.placement),
      "cm /Scan Do Q\n",
      TextOf(page, /*is_copied=*/false, {{scale, 0}, {0, -scale}, {0, size.y}}, kFontName))));
  const int number = file_->Reserve();
  file_->Put(
      number,
      absl::StrCat("<</Type/Page/Parent ", PdfReference(kPageTree), "/MediaBox[0 0 ",
                   PdfNumber(size.x), " ", PdfNumber(size.y), "]/Rotate ", RotationFor(page),
                   "/Resources<</XObject<</Scan ", PdfReference(picture), ">>/Font<<", kFontName,
                   " ", PdfReference(kFont), ">>>>/Contents ", PdfReference(contents), ">>"));
  return number;
}

std::string SearchablePdf::TextOf(const DocumentPage& page, bool is_copied,
                                  const Affine& pixels_to_pdf, std::string_view font_name) {
  std::string text =
      absl::StrCat("q ", PdfMatrix(pixels_to_pdf), "cm BT 3 Tr ", font_name, " 1 Tf\n");
  for (const DocumentPage::Block& block : page.blocks) {
    for (const DocumentPage::Line& line : block.lines) {
      if (!line.is_own_text || !is_copied) text += TextOf(line);
    }
  }
  return text + "ET Q\n";
}

// A PDF has its glyphs as they are seen, and readers put right-to-left text back in order. A line
// is one string, or readers would mix the words of lines that lean.
std::string SearchablePdf::TextOf(const DocumentPage::Line& line) {
  const Vec along = BoxOf(line.corners).along;
  std::vector<std::pair<Box, std::u32string>> words;
  std::vector<Vec> middles;
  std::vector<double> heights;
  for (const DocumentPage::Word& word : line.words) {
    const std::u32string text = CodePointsOf(WithoutControls(word.text));
    if (text.empty()) continue;
    const Box box = Box::Around(BoxOf(word.corners).corners(), along);
    words.emplace_back(
        box, ocr::CountLetters(word.text).right_to_left > 0 ? ocr::Displayed(text, true) : text);
    middles.push_back(box.middle);
    heights.push_back(box.height);
  }
  if (words.empty()) return "";
  const Box axis = Box::Around(middles, along);
  const double height = std::max(Quantile(std::move(heights), 0.5), 1.0);
  std::ranges::stable_sort(words, {},
                           [&](const auto& word) { return axis.Locate(word.first.middle).x; });

  // In ems from the axis's middle.
  const auto ends_of = [&](const Box& box) {
    const double middle = axis.Locate(box.middle).x;
    return std::pair((middle - box.length / 2) / height, (middle + box.length / 2) / height);
  };
  const double start = ends_of(words[0].first).first;
  std::string shown;
  double pen = start;
  for (const auto& [box, text] : words) {
    const auto [from, to] = ends_of(box);
    if (!shown.empty()) shown += font_.Encode(U" ", from, pen);
    shown += font_.Encode(text, to, pen);
  }
  const Affine em{along * height, along.turned() * -height,
                  axis.At(start * height, (0.5 - BlankFont::kDescent) * height)};
  // PDFium orders strings that start level with each other from the left. A string at the foot of
  // each column keeps it from doing so to Chinese that runs down the page.
  if (along.y > std::abs(along.x)) shown += "]TJ[" + font_.Encode(U" ", pen + 0.1, pen);
  return absl::StrCat(PdfMatrix(em), "Tm[", shown, "]TJ\n");
}

std::string SearchablePdf::Finish() {
  if (pages_.empty()) Fail(ErrorCode::kInvalidArgument, "a PDF needs at least one page");
  if (const std::unique_ptr<PdfCopier> last = std::move(copier_))
    catalog_.Append(last->CopyCatalog(/*are_alone=*/first_of_source_ == 0));
  source_ = nullptr;
  font_.Put(kFont, *file_);
  std::string kids;
  for (const int page : pages_) absl::StrAppend(&kids, PdfReference(page), "\n");
  file_->Put(kPageTree, absl::StrCat("<</Type/Pages/Count ", pages_.size(), "/Kids[", kids, "]>>"));
  return file_->Finish(catalog_.Put(kPageTree, *file_));
}

}  // namespace skiff::document
