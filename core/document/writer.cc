// DocumentWriter, and the saving of a Document.
#include <mutex>

#include "absl/strings/ascii.h"
#include "core/base/file.h"
#include "core/document/open_document.h"
#include "core/document/output/searchable_pdf.h"
#include "core/document/output/text_formats.h"
#include "skiff/format_of_name.h"

namespace skiff {

using vision::About;
using vision::Fail;

namespace {

void CheckWriting(const absl::Status& status, const std::filesystem::path& file) {
  if (!status.ok()) Fail(ErrorCode::kFileAccess, vision::Quoted(file), ": ", status.message());
}

}  // namespace

class DocumentWriter::Impl {
 public:
  explicit Impl(DocumentFormat format) : format_(format) {}

  std::string Add(const std::shared_ptr<const Document::Impl>& from,
                  const DocumentPage& page) const {
    const std::scoped_lock lock(mutex_);
    CheckOpen();
    std::string bytes =
        from->OnPage(page.number, [&](int /*index*/) { return Written(from, page); });
    ++pages_;
    return bytes;
  }

  std::string Finish() const {
    const std::scoped_lock lock(mutex_);
    CheckOpen();
    std::string bytes;
    if (format_ == DocumentFormat::kPdf) bytes = pdf_.Finish();
    if (format_ == DocumentFormat::kHocr)
      bytes = absl::StrCat(pages_ == 0 ? document::HocrHead() : "", document::HocrTail());
    is_finished_ = true;
    return bytes;
  }

 private:
  void CheckOpen() const {
    if (is_finished_) Fail(ErrorCode::kInvalidArgument, "the DocumentWriter has finished");
  }

  // Puts an empty line between one piece of text and the next.
  std::string Parted(const std::string& text, const char* line_end) const {
    return !text.empty() && std::exchange(has_text_, true) ? line_end + text : text;
  }

  std::string Written(const std::shared_ptr<const Document::Impl>& from,
                      const DocumentPage& page) const {
    std::string tables;
    switch (format_) {
      case DocumentFormat::kText:
        return Parted(document::WithoutControls(page.text), "\n");
      case DocumentFormat::kJson:
        return document::AsJson(page, Utf8Of(from->path));
      case DocumentFormat::kMarkdown:
        return Parted(page.markdown, "\n");
      case DocumentFormat::kHocr:
        return absl::StrCat(pages_ == 0 ? document::HocrHead() : "",
                            document::AsHocr(page, Utf8Of(from->path), pages_));
      case DocumentFormat::kCsv:
        for (const DocumentPage::Block& block : page.blocks) tables += Parted(block.csv, "\r\n");
        return tables;
      case DocumentFormat::kPdf:
        break;
    }
    return pdf_.Add({from, from->source.get()}, page, from->models->reader.LimitsOf({}));
  }

  DocumentFormat format_;
  mutable std::mutex mutex_;
  mutable document::SearchablePdf pdf_;
  mutable int pages_ = 0;
  mutable bool has_text_ = false;
  mutable bool is_finished_ = false;
};

DocumentWriter DocumentWriter::Create(DocumentFormat format) {
  if (format < DocumentFormat::kText || format > DocumentFormat::kCsv)
    Fail(ErrorCode::kInvalidArgument, static_cast<int>(format), " is no DocumentFormat");
  return About("", [&] { return DocumentWriter(std::make_shared<const Impl>(format)); });
}

std::string DocumentWriter::Add(const Document& document, const DocumentPage& page) const {
  return impl_->Add(document.impl_, page);
}

std::string DocumentWriter::Finish() const {
  return About("", [&] { return impl_->Finish(); });
}

void Document::Save(const std::filesystem::path& file, const RunOptions& options) const {
  const std::optional<DocumentFormat> format = FormatOfName(file);
  if (!format)
    Fail(ErrorCode::kInvalidArgument, vision::Quoted(file),
         " does not end in .txt, .json, .md, .hocr, .pdf or .csv");
  if (const auto identity = os::IdentityOf(file);
      identity && identity == os::IdentityOf(impl_->path))
    Fail(ErrorCode::kInvalidArgument, vision::Quoted(file), " is the document's own file");
  CheckWriting(os::CreateFoldersOf(file), file);
  absl::StatusOr<os::StagedFile> staged = os::StagedFile::Create(file);
  CheckWriting(staged.status(), file);
  const DocumentWriter writer = DocumentWriter::Create(*format);
  for (int number = 1; number <= PageCount(); ++number)
    CheckWriting(staged->Write(writer.Add(*this, Read(number, options))), file);
  CheckWriting(staged->Write(writer.Finish()), file);
  CheckWriting(staged->Commit(), file);
}

std::optional<DocumentFormat> FormatOfName(const std::filesystem::path& file) {
  using enum DocumentFormat;
  static constexpr std::pair<std::string_view, DocumentFormat> kEndings[] = {
      {".txt", kText},  {".json", kJson}, {".jsonl", kJson}, {".md", kMarkdown},
      {".hocr", kHocr}, {".html", kHocr}, {".pdf", kPdf},    {".csv", kCsv}};
  const std::string ending = absl::AsciiStrToLower(Utf8Of(file.extension()));
  for (const auto& [name, format] : kEndings) {
    if (name == ending) return format;
  }
  return std::nullopt;
}

}  // namespace skiff
