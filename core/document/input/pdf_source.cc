#include <algorithm>
#include <limits>

#include "core/document/input/pdf_check.h"
#include "core/document/input/pdf_page.h"
#include "core/document/input/source.h"

namespace skiff::document {
namespace {

class PdfSource : public Source {
 public:
  PdfSource(const ByteSource& bytes, const std::string& password)
      : bytes_(bytes), password_(password) {
    OffsetOfTable(bytes_);
    const bool is_table_wrong = Survey();
    if (page_count_ <= 0) Fail(ErrorCode::kDataLoss, "the PDF is damaged: it has no pages");
    checker_.emplace(objects_.emplace(bytes_, password, is_table_wrong));
  }

  ~PdfSource() override {
    const pdfium::Turn pdfium;
    document_.reset();
  }

  int page_count() const override { return page_count_; }

  SourcePage Page(int index, const CallLimits& limits) const override {
    const ImageVerdict images = checker_->CheckPage(index, limits);
    const pdfium::Turn pdfium;
    limits.CheckTime();
    PdfPage page(pdfium, Document(pdfium), index);
    NoteOverhead();
    if (images == ImageVerdict::kNeedsDecoding) page.DecodeImages(limits);
    SourcePage read{page.Render(limits), page.TakeLines(limits)};
    if (!read.own_lines.empty()) read.ground = page.Render(limits);
    CheckReading();
    return read;
  }

  OriginalPage Original(int index, bool keep_text, const CallLimits& limits) const override {
    const pdfium::Turn pdfium;
    const PdfPage page(pdfium, Document(pdfium), index);
    NoteOverhead();
    OriginalPage original{.pixels_to_pdf = page.pixels_to_pdf()};
    if (page.has_text() && !keep_text) {
      // Where there are fields, `page` has made them a part of itself.
      original.picture = page.RenderBare(
          has_form_ ? Open(pdfium, password_).get() : document_.get(), index, limits);
    }
    CheckReading();
    return original;
  }

  const PdfObjects* objects() const override { return &*objects_; }

 private:
  // Counts the pages, and returns whether PDFium has had to search for the objects.
  bool Survey() {
    const pdfium::Turn pdfium;
    // One password may be given for many files.
    if (!password_.empty() && Open(pdfium, "") != nullptr) password_.clear();
    page_count_ = pdfium->FPDF_GetPageCount(Document(pdfium));
    // It may be closed only within a turn, and the constructor may yet throw.
    const pdfium::Owned document = std::move(document_);
    has_form_ = pdfium->FPDF_GetFormType(document.get()) != 0;
    return pdfium->FPDF_DocumentHasValidCrossReferenceTable(document.get()) == 0;
  }

  pdfium::Owned Open(const pdfium::Turn& pdfium, const std::string& password) const {
    return {pdfium->FPDF_LoadCustomDocument(&access_, password.c_str()),
            pdfium->FPDF_CloseDocument};
  }

  static int Supply(void* self, unsigned long offset, unsigned char* to, unsigned long count) {
    const PdfSource& source = *static_cast<const PdfSource*>(self);
    try {
      constexpr int64_t kChunk = 1 << 20;
      for (int64_t done = 0; done < static_cast<int64_t>(count); done += kChunk) {
        std::ranges::copy(source.bytes_.Read(static_cast<int64_t>(offset) + done,
                                             std::min(static_cast<int64_t>(count) - done, kChunk)),
                          to + done);
      }
    } catch (...) {
      source.failure_ = std::current_exception();
      return 0;
    }
    source.bytes_read_ += static_cast<int64_t>(count);
    return 1;
  }

  // PDFium keeps all that it has read of a document. So that memory does not grow with the pages,
  // the file is opened afresh, but not so often that finding a page becomes most of the work.
  pdfium::Handle Document(const pdfium::Turn& pdfium) const {
    constexpr int64_t kMostKept = 2 << 20;
    if (document_ != nullptr && bytes_read_ < kMostKept + 2 * overhead_) return document_.get();
    document_.reset();
    bytes_read_ = overhead_ = 0;
    document_ = Open(pdfium, password_);
    if (document_ != nullptr) return document_.get();
    CheckReading();
    const unsigned long error = pdfium->FPDF_GetLastError();
    if (error == pdfium::kWrongPassword) {
      Fail(ErrorCode::kInvalidArgument,
           password_.empty() ? "the PDF needs a password" : "the password is not the PDF's");
    }
    if (error == pdfium::kUnknownSecurity)
      Fail(ErrorCode::kUnimplemented, "the PDF is protected by something other than a password");
    Fail(ErrorCode::kDataLoss, "the PDF is damaged");
  }

  void NoteOverhead() const {
    if (overhead_ == 0) overhead_ = bytes_read_;
  }

  void CheckReading() const {
    if (!failure_) return;
    // PDFium remembers the parts that it could not read as missing.
    bytes_read_ = std::numeric_limits<int32_t>::max();
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  // All that changes does so within a turn.
  mutable ByteSource bytes_;
  std::string password_;
  mutable pdfium::FileAccess access_ = {static_cast<unsigned long>(bytes_.size()), Supply, this};
  mutable pdfium::Owned document_ = {nullptr, nullptr};
  // Since the document was opened: in all, and to come to the first page.
  mutable int64_t bytes_read_ = 0;
  mutable int64_t overhead_ = 0;
  mutable std::exception_ptr failure_;
  int page_count_ = 0;
  bool has_form_ = false;
  std::optional<PdfObjects> objects_;
  std::optional<PdfChecker> checker_;
};

}  // namespace

std::unique_ptr<const Source> OpenPdf(const ByteSource& bytes, const std::string& password) {
  return std::make_unique<PdfSource>(bytes, password);
}

}  // namespace skiff::document
