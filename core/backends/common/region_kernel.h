// Kernels that can compute any rectangle of an image by itself. Several of them can then take turns
// on a few rows at a time, and what passes between them never leaves the cache.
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
  // By its place in the image.
  float* at(int64_t row, int64_t column) const {
    return data + (row - region.rows.begin) * row_floats() +
           (column - region.columns.begin) * channels;
  }

  float* data = nullptr;
  Region region = {};
  int64_t channels = 0;
};

// For one call of an op whose one output is float32 images, [count, height, width, channels].
// Inputs are numbered through all the tensors of the call. Each result has the bits that the op's
// own kernel gives it, whatever the region.
class RegionKernel {
 public:
  enum class Access {
    // The input is such images too, and its piece is just what Needs says.
    kExact,
    // Its piece may have more columns.
    kAround,
    // Its piece has only `data`, which points at the whole tensor.
    kWhole,
  };

  virtual ~RegionKernel() = default;

  virtual Access access(size_t /*input*/) const { return Access::kExact; }
  // It is never empty, and moves forward as `out` does.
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
