#include <algorithm>
#include <limits>

#include "absl/strings/match.h"
#include "core/document/input/pdf_page.h"
#include "core/document/input/source.h"

namespace skiff::document {
namespace {

// PDFium would mend a file that is cut short, and give blank pages for what is lost.
void CheckEnd(ByteSource& bytes) {
  constexpr int64_t kMostPadding = 1 << 20;
  const std::string_view tail =
      bytes.Read(std::max<int64_t>(bytes.size() - kMostPadding, 0), kMostPadding);
  const size_t end = tail.rfind("startxref");
  if (end == std::string_view::npos || absl::StrContains(tail.substr(end), " 0 obj"))
    Fail(ErrorCode::kDataLoss, "the PDF is cut short");
}

// PDFium would draw what it can of a page whose streams are lost or damaged, and say nothing.
void CheckContents(PdfObjects& objects, int index) {
  for (const PdfValue& reference : objects.ContentsOf(objects.Resolved(objects.pages()[index]))) {
    const PdfValue stream = objects.Resolved(reference);
    if (!stream.stream && reference.kind == PdfValue::Kind::kReference)
      Fail(ErrorCode::kDataLoss, "the PDF is damaged: it lacks what this page draws");
    objects.Decoded(stream);
  }
}

class PdfSource : public Source {
 public:
  PdfSource(const ByteSource& bytes, std::string password)
      : bytes_(bytes), password_(std::move(password)) {
    CheckEnd(bytes_);
    const pdfium::Turn pdfium;
    // One password may be given for many files.
    if (!password_.empty() && Open(pdfium, "") != nullptr) password_.clear();
    page_count_ = pdfium->FPDF_GetPageCount(Document(pdfium));
    // A file that PDFium has had to mend may not be what its own table says.
    const bool is_mended = pdfium->FPDF_DocumentHasValidCrossReferenceTable(document_.get()) == 0;
    if (!password_.empty()) {
      lock_ = {password_, static_cast<uint32_t>(pdfium->FPDF_GetDocPermissions(document_.get()))};
    }
    // It may be closed only within a turn, and what follows may throw.
    document_.reset();
    if (page_count_ <= 0) Fail(ErrorCode::kDataLoss, "the PDF is damaged: it has no pages");
    if (!is_mended) objects_ = OwnObjects();
  }

  ~PdfSource() override {
    const pdfium::Turn pdfium;
    document_.reset();
  }

  int page_count() const override { return page_count_; }

  SourcePage Page(int index, const CallLimits& limits) const override {
    const pdfium::Turn pdfium;
    limits.CheckTime();
    PdfPage page(pdfium, Document(pdfium), index);
    NoteOverhead();
    if (objects_ != nullptr) CheckContents(*objects_, index);
    page.CheckImages(limits);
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
    if (page.has_text() && !keep_text) original.picture = page.Render(limits);
    CheckReading();
    return original;
  }

  std::unique_ptr<PdfObjects> Objects() const override {
    const pdfium::Turn pdfium;
    return objects_ != nullptr ? std::make_unique<PdfObjects>(bytes_)
                               : std::make_unique<PdfObjects>(Rewritten(pdfium));
  }

  std::optional<PdfLock> lock() const override { return lock_; }

 private:
  // Null if only PDFium can make them out.
  std::unique_ptr<PdfObjects> OwnObjects() const try {
    auto objects = std::make_unique<PdfObjects>(bytes_);
    return std::ssize(objects->pages()) == page_count_ ? std::move(objects) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }

  // The whole file, mended and decrypted.
  std::string Rewritten(const pdfium::Turn& pdfium) const {
    vision::CheckFileSize(bytes_.size());
    struct Collector : pdfium::FileWriter {
      std::string bytes;
    } collector;
    collector.write = [](pdfium::FileWriter* self, const void* bytes, unsigned long count) {
      try {
        static_cast<Collector*>(self)->bytes.append(static_cast<const char*>(bytes), count);
      } catch (const std::bad_alloc&) {
        return 0;
      }
      return 1;
    };
    const pdfium::Owned document = Open(pdfium, password_);
    // PDFium saves the title of a file that it has mended only if it has been asked for it.
    pdfium->FPDF_GetMetaText(document.get(), "Title", nullptr, 0);
    const bool is_saved =
        pdfium->FPDF_SaveAsCopy(document.get(), &collector, pdfium::kSaveDecrypted) != 0;
    CheckReading();
    if (!is_saved) Fail(ErrorCode::kDataLoss, "the PDF cannot be copied");
    return std::move(collector.bytes);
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
  std::optional<PdfLock> lock_;
  std::unique_ptr<PdfObjects> objects_;
};

}  // namespace

std::unique_ptr<const Source> OpenPdf(const ByteSource& bytes, const std::string& password) {
  return std::make_unique<PdfSource>(bytes, password);
}

}  // namespace skiff::document
