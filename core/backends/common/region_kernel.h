// Kernels that can compute any rectangle of an image by itself. A chain of them can then take turns
// on one tile at a time, and what passes between them never leaves the cache.
#ifndef SKIFF_CORE_BACKENDS_COMMON_REGION_KERNEL_H_
#define SKIFF_CORE_BACKENDS_COMMON_REGION_KERNEL_H_

#include <cstdint>
#include <memory>

#include "core/device/cpu_context.h"

namespace skiff {

struct Interval {
  int64_t size() const { return end - begin; }
  bool operator==(const Interval&) const = default;

  int64_t begin = 0;
  int64_t end = 0;
};

struct Region {
  int64_t pixels() const { return rows.size() * columns.size(); }

  Interval rows;
  Interval columns;
};

// A region of one image, with its pixels one after another.
struct Piece {
  int64_t row_floats() const { return region.columns.size() * channels; }
  // The pixel at that row and column of the whole image.
  float* at(int64_t row, int64_t column) const {
    return data + (row - region.rows.begin) * row_floats() +
           (column - region.columns.begin) * channels;
  }

  float* data = nullptr;
  Region region = {};
  int64_t channels = 0;
};

// Serves one call of an op whose one output is float32 images, [count, height, width, channels].
// Inputs are numbered through all the tensors of the call. Each result has the bits that the op's
// own kernel gives it, whatever the region.
class RegionKernel {
 public:
  enum class Access {
    // The input is such images too, and its piece is just what Needs says.
    kExact,
    // The input's piece may have more columns than Needs says.
    kAround,
    // The input's piece has only `data`, which points at the whole tensor.
    kWhole,
  };

  virtual ~RegionKernel() = default;

  virtual Access access(size_t /*input*/) const { return Access::kExact; }
  // The region of an input that `out` depends on: never empty, and moving forward as `out` does.
  virtual Region Needs(size_t /*input*/, const Region& out) const { return out; }
  virtual absl::Status Run(CpuContext& context, int64_t image, absl::Span<const Piece> inputs,
                           const Piece& out) const = 0;

  // The edges of a region of the output are multiples of this, or edges of the image.
  int64_t granule = 1;
  // What each Run touches apart from its pieces.
  int64_t fixed_bytes = 0;
};

// Null where a call does not suit.
using RegionResult = std::unique_ptr<const RegionKernel>;

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_REGION_KERNEL_H_
