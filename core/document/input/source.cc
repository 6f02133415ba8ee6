#include "core/document/input/source.h"

#include "core/vision/tiff_file.h"

namespace skiff::document {
namespace {

class ImageSource : public Source {
 public:
  explicit ImageSource(const ByteSource& bytes) : bytes_(bytes) {}

  int page_count() const override { return 1; }

  SourcePage Page(int /*index*/, const CallLimits& limits) const override {
    ByteSource bytes(bytes_);
    return {vision::Decode(bytes, limits)};
  }

  OriginalPage Original(int index, bool /*keep_text*/, const CallLimits& limits) const override {
    ByteSource bytes(bytes_);
    // No PDF can hold a JPEG with arithmetic coding.
    if (KindOf(bytes) == vision::FileKind::kJpeg && !ReadJpegHeader(bytes).is_arithmetic)
      return {.jpeg = std::string(bytes.Read(0, bytes.size()))};
    return {.picture = Page(index, limits).picture};
  }

 private:
  ByteSource bytes_;
};

class TiffSource : public Source {
 public:
  explicit TiffSource(const ByteSource& bytes) : file_(bytes, kMostPages) {}

  int page_count() const override { return file_.page_count(); }

  SourcePage Page(int index, const CallLimits& limits) const override {
    return {WithSquarePixels(file_.Page(index, limits), limits)};
  }

  OriginalPage Original(int index, bool /*keep_text*/, const CallLimits& limits) const override {
    return {.picture = file_.Page(index, limits)};
  }

 private:
  vision::TiffFile file_;
};

}  // namespace

std::unique_ptr<const Source> Source::Open(ByteSource& bytes, const std::string& password) {
  const vision::FileKind kind = KindOf(bytes);
  std::unique_ptr<const Source> source;
  if (kind == vision::FileKind::kPdf) {
    source = OpenPdf(bytes, password);
  } else if (kind == vision::FileKind::kTiff) {
    source = std::make_unique<TiffSource>(bytes);
  } else {
    vision::CheckFileSize(bytes.size());
    source = std::make_unique<ImageSource>(bytes);
  }
  if (source->page_count() > kMostPages)
    Fail(ErrorCode::kResourceExhausted, "it has more than the limit of ", kMostPages, " pages");
  return source;
}

}  // namespace skiff::document
