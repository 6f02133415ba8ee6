// DocumentReader, and the reading of a Document.
#include "core/document/describe.h"
#include "core/document/find_lines.h"
#include "core/document/open_document.h"

namespace skiff {

using vision::About;
using vision::ByteSource;
using vision::CallLimits;

class DocumentReader::Impl : public document::Models {
 public:
  using Models::Models;
};

DocumentReader DocumentReader::Load(const std::filesystem::path& detector,
                                    const std::filesystem::path& recognizer,
                                    const DocumentOptions& options) {
  return About("", [&] {
    return DocumentReader(std::make_shared<const Impl>(detector, recognizer, options));
  });
}

Document DocumentReader::Open(const std::filesystem::path& document,
                              const OpenOptions& options) const {
  // On Windows, PDFium counts bytes in 32 bits.
  constexpr int64_t kMostMegabytes = 4'000;
  return About(vision::Quoted(document), [&] {
    const auto opened = std::make_shared<Document::Impl>(Document::Impl{impl_, document});
    ByteSource bytes(document, kMostMegabytes);
    opened->source = document::Source::Open(bytes, options.password);
    return Document(opened);
  });
}

Document DocumentReader::Open(std::span<const std::byte> encoded,
                              const OpenOptions& options) const {
  return About("the document", [&] {
    vision::CheckFileSize(std::ssize(encoded));
    const auto opened = std::make_shared<Document::Impl>(Document::Impl{impl_});
    opened->bytes.assign(reinterpret_cast<const char*>(encoded.data()), encoded.size());
    ByteSource bytes{std::string_view(opened->bytes)};
    opened->source = document::Source::Open(bytes, options.password);
    return Document(opened);
  });
}

void DocumentReader::ReleaseIdleMemory() const {
  impl_->reader.ReleaseIdleMemory();
  impl_->layout.ReleaseIdleMemory();
}

int Document::PageCount() const { return impl_->source->page_count(); }

DocumentPage Document::Read(int number, const RunOptions& options) const {
  const document::Models& models = *impl_->models;
  const CallLimits limits = models.reader.LimitsOf(options);
  DocumentPage page = impl_->OnPage(number, [&](int index) {
    document::SourcePage source = impl_->source->Page(index, limits);
    if (!models.use_own_text) source.own_lines.clear();
    return Describe(FindLines(std::move(source), models.reader, limits), models.layout,
                    models.reader, limits);
  });
  page.number = number;
  return page;
}

Tensor Document::Image(int number, const RunOptions& options) const {
  return impl_->OnPage(number, [&](int index) {
    return impl_->source->Page(index, impl_->models->reader.LimitsOf(options)).picture.AsTensor();
  });
}

}  // namespace skiff
