#include "skiff/ocr.h"

#include "page_reader.h"
#include "reading_order.h"
#include "script.h"

namespace skiff {

using namespace ocr;

class Ocr::Impl : public PageReader {
 public:
  using PageReader::PageReader;

  // `decode` makes the picture, within the limits that it is given.
  template <class Decode>
  std::vector<TextLine> Lines(const Decode& decode, const RunOptions& options) const {
    const CallLimits limits = LimitsOf(options);
    Page page = Read(decode(limits), limits);
    const bool is_right_to_left = page.IsRightToLeft();
    std::vector<Line*> lines;
    lines.reserve(page.lines.size());
    for (Line& line : page.lines) lines.push_back(&line);
    std::vector<TextLine> results;
    for (const Region& region : InReadingOrder(lines, page.picture, is_right_to_left)) {
      for (const Line* line : region) {
        const Transcript& read = line->result();
        if (read.text.empty() || !IsSureOf(*line)) continue;
        results.push_back({InLogicalOrder(read.text, is_right_to_left), read.confidence,
                           page.CornersOf(line->outline)});
      }
    }
    return results;
  }
};

Ocr Ocr::Load(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
              const OcrOptions& options) {
  return About("",
               [&] { return Ocr(std::make_shared<const Impl>(detector, recognizer, options)); });
}

std::vector<TextLine> Ocr::Read(const std::filesystem::path& image,
                                const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return vision::DecodeFile(image, limits); };
  return About(Quoted(image), [&] { return impl_->Lines(decode, options); });
}

std::vector<TextLine> Ocr::Read(std::span<const std::byte> encoded,
                                const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return vision::Decode(encoded, limits); };
  return About("the image", [&] { return impl_->Lines(decode, options); });
}

std::vector<TextLine> Ocr::Read(const Pixels& pixels, const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return Picture::Of(pixels, limits); };
  return About("", [&] { return impl_->Lines(decode, options); });
}

void Ocr::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

}  // namespace skiff
