#ifndef SKIFF_CORE_BACKENDS_CPU_DETECTION_IMAGE_ROWS_H_
#define SKIFF_CORE_BACKENDS_CPU_DETECTION_IMAGE_ROWS_H_

#include <algorithm>

#include "core/device/cpu_context.h"

namespace skiff {

// Which consecutive rows of a tensor of boxes belong to each image.
class ImageRows {
 public:
  // Fails unless `counts` add up to `rows`. Without them, there is one image. Uses scratch memory.
  static absl::StatusOr<ImageRows> From(CpuContext& context, const TensorView* counts,
                                        int64_t rows);

  int64_t images() const { return std::ssize(offsets_) - 1; }
  int64_t begin(int64_t image) const { return offsets_[image]; }
  int64_t end(int64_t image) const { return offsets_[image + 1]; }
  int64_t ImageOf(int64_t row) const {
    return std::ranges::upper_bound(offsets_, row) - offsets_.begin() - 1;
  }

 private:
  explicit ImageRows(IntList offsets) : offsets_(offsets) {}

  IntList offsets_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_DETECTION_IMAGE_ROWS_H_
