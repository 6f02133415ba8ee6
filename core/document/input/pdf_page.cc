#include "core/document/input/pdf_page.h"

#include <algorithm>

#include "core/document/input/pdf_image_check.h"
#include "core/document/input/text_layer.h"

namespace skiff::document {
namespace {

constexpr double kPointsInAnInch = 72;

bool HasFields(const pdfium::Turn& pdfium, pdfium::Handle page) {
  for (int i = 0; i < pdfium->FPDFPage_GetAnnotCount(page); ++i) {
    const pdfium::Owned annotation(pdfium->FPDFPage_GetAnnot(page, i), pdfium->FPDFPage_CloseAnnot);
    if (pdfium->FPDFAnnot_GetSubtype(annotation.get()) == pdfium::kFormField) return true;
  }
  return false;
}

// What was filled into a form becomes a part of its page, in PDFium's memory. It is then drawn,
// read and copied as any other text is.
pdfium::Handle LoadFilledPage(const pdfium::Turn& pdfium, pdfium::Handle document, int index) {
  if (pdfium->FPDF_GetFormType(document) != 0) {
    pdfium::FormHost host;
    const pdfium::Owned form(pdfium->FPDFDOC_InitFormFillEnvironment(document, &host),
                             pdfium->FPDFDOC_ExitFormFillEnvironment);
    const pdfium::Owned page(pdfium->FPDF_LoadPage(document, index), pdfium->FPDF_ClosePage);
    pdfium->FORM_OnAfterLoadPage(page.get(), form.get());
    pdfium->FORM_OnBeforeClosePage(page.get(), form.get());
    if (HasFields(pdfium, page.get())) pdfium->FPDFPage_Flatten(page.get(), /*as for a screen*/ 0);
  }
  return pdfium->FPDF_LoadPage(document, index);
}

// From four bytes to a pixel, to one if all are grey, and otherwise three.
Picture Packed(const Picture& wide) {
  const uint8_t* from = wide.mutable_row(0);
  const int64_t area = wide.bounds().area();
  int differences = 0;
  for (int64_t i = 0; i < 4 * area && differences == 0; i += 4)
    differences = (from[i] ^ from[i + 1]) | (from[i] ^ from[i + 2]);
  const int channels = differences == 0 ? 1 : 3;
  const Picture packed(wide.width(), wide.height(), channels);
  uint8_t* to = packed.mutable_row(0);
  for (int64_t i = 0; i < 4 * area; i += 4) {
    for (int c = 0; c < channels; ++c) *to++ = from[i + c];
  }
  return packed;
}

}  // namespace

PdfPage::PdfPage(const pdfium::Turn& pdfium, pdfium::Handle document, int index)
    : pdfium_(pdfium), page_(LoadFilledPage(pdfium, document, index), pdfium->FPDF_ClosePage) {
  if (page_ == nullptr) Fail(ErrorCode::kDataLoss, "the PDF is damaged: it lacks this page");
  points_ = {pdfium->FPDF_GetPageWidthF(page_.get()), pdfium->FPDF_GetPageHeightF(page_.get())};
  if (!(std::min(points_.x, points_.y) > 0) || !std::isfinite(points_.x * points_.y))
    Fail(ErrorCode::kDataLoss, "the PDF is damaged: this page has no size");
  for (int i = 0; i < pdfium->FPDFPage_CountObjects(page_.get()); ++i)
    Survey(pdfium->FPDFPage_GetObject(page_.get(), i), {{1, 0}, {0, 1}, {}}, 0);
  ChooseSize();

  const auto in_pdf = [&](int x, int y) {
    Vec point;
    pdfium->FPDF_DeviceToPage(page_.get(), 0, 0, bounds_.right, bounds_.bottom, 0, x, y, &point.x,
                              &point.y);
    return point;
  };
  const Vec origin = in_pdf(0, 0);
  pixels_to_pdf_ = {(in_pdf(bounds_.right, 0) - origin) * (1.0 / bounds_.right),
                    (in_pdf(0, bounds_.bottom) - origin) * (1.0 / bounds_.bottom), origin};
}

void PdfPage::Survey(pdfium::Handle object, const Affine& outer, int depth) {
  constexpr int kDeepest = 32;
  const int type = pdfium_->FPDFPageObj_GetType(object);
  pdfium::Matrix own = {};
  pdfium_->FPDFPageObj_GetMatrix(object, &own);
  const Affine map{outer.Step({own.a, own.b}), outer.Step({own.c, own.d}), {}};
  if (type == pdfium::kFormObject) {
    for (int i = 0; depth < kDeepest && i < pdfium_->FPDFFormObj_CountObjects(object); ++i)
      Survey(pdfium_->FPDFFormObj_GetObject(object, i), map, depth + 1);
    return;
  }
  has_text_ = has_text_ || type == pdfium::kTextObject;
  ++drawn_objects_;
  if (type != pdfium::kImageObject) return;

  // Rules and patterns are often tiny images.
  constexpr double kLeastShare = 0.005;
  const double area = map.x.length() * map.y.length();
  if (!(area >= kLeastShare * points_.x * points_.y)) return;
  unsigned width = 0;
  unsigned height = 0;
  pdfium_->FPDFImageObj_GetImagePixelSize(object, &width, &height);
  vision::CheckImageSize(std::max(width, 1U), std::max(height, 1U));
  images_.push_back(object);
  const double fineness = std::max(width / map.x.length(), height / map.y.length());
  finest_ = std::max(finest_, fineness);
  if (4 * area > points_.x * points_.y) finest_scan_ = std::max(finest_scan_, fineness);
}

void PdfPage::ChooseSize() {
  constexpr double kUsualDots = 200;
  constexpr double kMostDotsBesideText = 300;
  // A scan's page may be of any size, so there are limits in pixels too.
  constexpr double kUsualSide = 4800;
  constexpr double kMostPixels = 64e6;
  const double usual =
      std::min(kUsualDots / kPointsInAnInch, kUsualSide / std::max(points_.x, points_.y));
  const double beside =
      drawn_objects_ > 1 ? std::min(finest_, kMostDotsBesideText / kPointsInAnInch) : finest_;
  double scale = drawn_objects_ == 1 && finest_scan_ > 0 ? finest_scan_
                                                         : std::max({usual, beside, finest_scan_});
  scale = std::min(scale, std::sqrt(kMostPixels / (points_.x * points_.y)));
  const auto side = [&](double points) {
    return static_cast<int>(std::clamp<double>(std::round(points * scale), 1, kMaxImageSide));
  };
  bounds_ = {0, 0, side(points_.x), side(points_.y)};
}

void PdfPage::DecodeImages(const CallLimits& limits) const {
  for (const pdfium::Handle image : images_) {
    limits.CheckTime();
    const pdfium::Owned pixels(pdfium_->FPDFImageObj_GetBitmap(image), pdfium_->FPDFBitmap_Destroy);
    if (pixels == nullptr) RefuseImage();
  }
}

Picture PdfPage::Render(const CallLimits& limits) const {
  return Render(page_.get(), pdfium::kDrawAnnotations, limits);
}

Picture PdfPage::RenderBare(pdfium::Handle untouched, int index, const CallLimits& limits) const {
  const pdfium::Owned page(pdfium_->FPDF_LoadPage(untouched, index), pdfium_->FPDF_ClosePage);
  return Render(page.get(), 0, limits);
}

Picture PdfPage::Render(pdfium::Handle page, int flags, const CallLimits& limits) const {
  limits.CheckDecodedBytes(7 * bounds_.area());
  const Picture canvas(bounds_.right, bounds_.bottom, 4);
  std::fill_n(canvas.mutable_row(0), 4 * bounds_.area(), 255);
  const pdfium::Owned bitmap(
      pdfium_->FPDFBitmap_CreateEx(bounds_.right, bounds_.bottom, pdfium::kFourBytesWithoutAlpha,
                                   canvas.mutable_row(0), 4 * bounds_.right),
      pdfium_->FPDFBitmap_Destroy);
  if (bitmap == nullptr) throw std::bad_alloc();

  // It pauses at every chance, so that the limits are checked.
  pdfium::Pause pause{.is_due = [](pdfium::Pause*) { return 1; }, .user = nullptr};
  const pdfium::Owned rendering(page, pdfium_->FPDF_RenderPage_Close);
  int state =
      pdfium_->FPDF_RenderPageBitmap_Start(bitmap.get(), page, 0, 0, bounds_.right, bounds_.bottom,
                                           0, flags | pdfium::kRedFirst, &pause);
  while (state == pdfium::kRenderingPaused) {
    limits.CheckTime();
    state = pdfium_->FPDF_RenderPage_Continue(page, &pause);
  }
  if (state != pdfium::kRenderingDone) Fail(ErrorCode::kDataLoss, "the PDF's page cannot be drawn");
  Picture picture = Packed(canvas);
  const double dots = std::round(bounds_.right / points_.x * kPointsInAnInch);
  picture.set_dots_per_inch({dots, dots});
  return picture;
}

std::vector<Line> PdfPage::TakeLines(const CallLimits& limits) {
  if (!has_text_) return {};
  const pdfium::Owned owned(pdfium_->FPDFText_LoadPage(page_.get()), pdfium_->FPDFText_ClosePage);
  const pdfium::Handle text = owned.get();
  const Affine to_pixels = pixels_to_pdf_.Inverse();
  TextLayer layer(bounds_);
  for (int i = 0, count = pdfium_->FPDFText_CountChars(text); i < count; ++i) {
    limits.CheckTime();
    TextLayer::Character one;
    one.code = pdfium_->FPDFText_IsHyphen(text, i) == 1 ? '-'
               : pdfium_->FPDFText_HasUnicodeMapError(text, i) == 1
                   ? 0
                   : pdfium_->FPDFText_GetUnicode(text, i);
    pdfium::Matrix matrix = {};
    pdfium_->FPDFText_GetMatrix(text, i, &matrix);
    const double size = pdfium_->FPDFText_GetFontSize(text, i);
    one.along = to_pixels.Step(Vec{matrix.a, matrix.b} * size).unit();
    one.em = to_pixels.Step(Vec{matrix.c, matrix.d} * size).length();
    Vec low;
    Vec high;
    pdfium_->FPDFText_GetCharOrigin(text, i, &one.origin.x, &one.origin.y);
    pdfium_->FPDFText_GetCharBox(text, i, &low.x, &high.x, &low.y, &high.y);
    one.origin = to_pixels(one.origin);
    one.corners = {to_pixels(low), to_pixels({low.x, high.y}), to_pixels(high),
                   to_pixels({high.x, low.y})};
    pdfium::Rectangle cell = {};
    pdfium_->FPDFText_GetLooseCharBox(text, i, &cell);
    one.cell = {to_pixels({cell.left, cell.top}), to_pixels({cell.right, cell.bottom})};
    one.object = pdfium_->FPDFText_GetTextObject(text, i);
    layer.Add(one);
  }
  std::vector<Line> lines = layer.Finish();
  for (const auto& [object, is_in_lines] : layer.objects()) {
    if (is_in_lines) pdfium_->FPDFTextObj_SetTextRenderMode(object, pdfium::kInvisibleText);
  }
  return lines;
}

}  // namespace skiff::document
