#ifndef SKIFF_CORE_BACKENDS_CPU_MOVEMENT_STRIDED_COPY_H_
#define SKIFF_CORE_BACKENDS_CPU_MOVEMENT_STRIDED_COPY_H_

#include <cstddef>
#include <optional>

#include "core/backends/common/blocked_loop.h"
#include "core/device/cpu_context.h"

namespace skiff {

// Copies a box of elements from one arrangement to another: the work behind transposing, slicing,
// broadcasting, flipping and padding, for every dtype.
class StridedCopy {
 public:
  // Strides are in elements. A source's may be zero or negative. None means row-major.
  struct Source {
    const std::byte* data;
    Shape strides = {};
  };
  struct Target {
    std::byte* data;
    Shape strides = {};
  };

  StridedCopy(IntList shape, int64_t element_size, Source from, Target to);

  void Run(const CpuContext& context) const;
  // Copies on this thread alone.
  void Run() const;

 private:
  void CopyOneBlock(int64_t index) const;

  // Absent if there is nothing to copy.
  std::optional<BlockedLoop> loop_;
  int64_t width_;
  const std::byte* from_;
  std::byte* to_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_MOVEMENT_STRIDED_COPY_H_
