// The moves that networks make between their convolutions, a region at a time.
#include "core/backends/common/region_kernel.h"
#include "core/backends/cpu/movement/copy_block.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

class JoinChannels : public RegionKernel {
  absl::Status Run(CpuContext& /*context*/, int64_t /*image*/, absl::Span<const Piece> inputs,
                   const Piece& out) const override {
    float* to = out.data;
    for (const Piece& part : inputs) {
      CopyFloats(out.region.pixels(), part.channels, part.data, {part.channels, 1}, to,
                 {out.channels, 1});
      to += part.channels;
    }
    return absl::OkStatus();
  }
};

class ToChannelsLast : public RegionKernel {
 public:
  ToChannelsLast(int64_t height, int64_t width) : height_(height), width_(width) {}

  Access access(size_t /*input*/) const override { return Access::kWhole; }

  absl::Status Run(CpuContext& /*context*/, int64_t image, absl::Span<const Piece> inputs,
                   const Piece& out) const override {
    const auto& [rows, columns] = out.region;
    const float* planes = inputs[0].data + image * out.channels * height_ * width_;
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      CopyFloats(columns.size(), out.channels, planes + row * width_ + columns.begin,
                 {1, height_ * width_}, out.at(row, columns.begin), {out.channels, 1});
    }
    return absl::OkStatus();
  }

 private:
  int64_t height_;
  int64_t width_;
};

}  // namespace

RegionResult ConcatRegionsCpu(const ConcatArgs& args) {
  if (WrappedAxis(args.axis, 4) != 3 || std::ranges::any_of(args.x, &TensorView::empty)) {
    return nullptr;
  }
  return std::make_unique<JoinChannels>();
}

RegionResult TransposeRegionsCpu(const TransposeArgs& args) {
  // With many channels, a few rows of each plane would be too many streams to read at once.
  constexpr int64_t kMostChannels = 8;
  if (args.perm != IntList({0, 2, 3, 1}) || args.x.dim(1) > kMostChannels) return nullptr;
  return std::make_unique<ToChannelsLast>(args.x.dim(2), args.x.dim(3));
}

}  // namespace skiff
