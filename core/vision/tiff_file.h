#ifndef SKIFF_CORE_VISION_TIFF_FILE_H_
#define SKIFF_CORE_VISION_TIFF_FILE_H_

#include <cstdint>
#include <vector>

#include "byte_source.h"
#include "picture.h"

namespace skiff::vision {

// The pages of a TIFF, without its thumbnails and masks. Thread-safe.
class TiffFile {
 public:
  // It stops looking once it has found more than `most_pages`.
  TiffFile(const ByteSource& bytes, int most_pages);

  // Where the list of pages breaks off, one more is counted, which cannot be read.
  int page_count() const { return static_cast<int>(directories_.size()); }

  // Turned as the page says. Its pixels need not be square.
  Picture Page(int index, const CallLimits& limits) const;

 private:
  static constexpr uint64_t kLost = 0;

  ByteSource bytes_;
  // The offset of each page's tags.
  std::vector<uint64_t> directories_;
};

// Stretches the coarser axis, as a fax needs.
Picture WithSquarePixels(const Picture& picture, const CallLimits& limits);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_TIFF_FILE_H_
