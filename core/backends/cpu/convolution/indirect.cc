#include <algorithm>
#include <utility>
#include <vector>

#include "core/backends/cpu/convolution/algorithm.h"
#include "core/backends/cpu/gemm/gemm.h"

namespace skiff {
namespace {

// With fewer channels than this, a piece of one pixel is too short a loop for the microkernel.
constexpr int64_t kFewChannels = 16;

// Points the rows of a product, which are output pixels, at the input under their windows.
class WindowPointer {
 public:
  // A piece is `span` neighbouring pixels of one image row. `zeros` is as long as a piece.
  WindowPointer(const ConvGeometry& geometry, int64_t span, const float* x, const float* zeros)
      : g_(geometry), span_(span), x_(x), zeros_(zeros) {}

  // Pieces that lie partly in the padding are assembled in `patches`.
  void Point(int64_t first_pixel, int64_t pixels, const float** table, float* patches) const {
    for (int64_t done = 0; done < pixels;) {
      const int64_t line = (first_pixel + done) / g_.columns.output;
      const int64_t column = (first_pixel + done) % g_.columns.output;
      const int64_t count = std::min(pixels - done, g_.columns.output - column);
      const float* image = x_ + line / g_.rows.output * g_.rows.input * row_floats();
      const float** entries = table + done;
      for (int64_t i = 0; i < g_.rows.kernel; ++i) {
        const int64_t row = g_.rows.start(line % g_.rows.output) + i * g_.rows.dilation;
        for (int64_t j = 0; j < g_.columns.kernel; j += span_, entries += pixels) {
          if (row < 0 || row >= g_.rows.input) {
            std::fill_n(entries, count, zeros_);
          } else {
            PointAlongRow(image + row * row_floats(),
                          g_.columns.start(column) + j * g_.columns.dilation, count, entries,
                          patches);
          }
        }
      }
      done += count;
    }
  }

 private:
  int64_t row_floats() const { return g_.columns.input * g_.in_channels; }

  // Points at `count` pieces, of which the first starts at input column `start`.
  void PointAlongRow(const float* row, int64_t start, int64_t count, const float** entries,
                     float*& patches) const {
    const int64_t stride = g_.columns.stride;
    int64_t begin = 0;
    int64_t end = count;
    for (; begin < end && start + begin * stride < 0; ++begin) {
      entries[begin] = Clipped(row, start + begin * stride, patches);
    }
    for (; end > begin && start + (end - 1) * stride + span_ > g_.columns.input; --end) {
      entries[end - 1] = Clipped(row, start + (end - 1) * stride, patches);
    }
    const int64_t channels = g_.in_channels;
    for (int64_t i = begin; i < end; ++i) entries[i] = row + (start + i * stride) * channels;
  }

  const float* Clipped(const float* row, int64_t start, float*& patches) const {
    const int64_t begin = std::max<int64_t>(start, 0);
    const int64_t end = std::min(start + span_, g_.columns.input);
    if (begin >= end) return zeros_;
    const int64_t channels = g_.in_channels;
    float* patch = std::exchange(patches, patches + span_ * channels);
    std::fill(patch, patches, 0.0F);
    std::copy(row + begin * channels, row + end * channels, patch + (begin - start) * channels);
    return patch;
  }

  const ConvGeometry& g_;
  int64_t span_;
  const float* x_;
  const float* zeros_;
};

class IndirectConv : public ConvAlgorithm {
 public:
  IndirectConv(const Conv2dNhwcArgs& args, PackedMatrices filters) : weights_(std::move(filters)) {
    const int64_t inputs = args.filter.dim(1);
    const bool joins_row = args.groups == 1 && args.dilations[1] == 1 && inputs < kFewChannels;
    span_ = joins_row ? args.filter.dim(3) : 1;
    zeros_.resize(span_ * inputs);
  }

  std::string layout() const override { return weights_.DescribeLayout(); }
  int64_t byte_size() const override { return weights_.byte_size(); }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    const int64_t inputs = g.in_channels / g.groups;
    const Gemm gemm{weights_,
                    g.batch * g.rows.output * g.columns.output,
                    out,
                    g.out_channels,
                    g.out_channels / g.groups,
                    g.rows.kernel * g.columns.kernel / span_};
    if (g.is_pointwise()) return gemm.Run(context, x, g.in_channels, inputs);

    const int64_t patch_floats = span_ > 1 ? kMostBlockRows * weights_.layout().depth : 0;
    SKIFF_ASSIGN_OR_RETURN(const auto patches, context.ScratchPerThread<float>(patch_floats));
    return gemm.Run(
        context, [&](int64_t group, int64_t first, int64_t count, int thread, const float** table) {
          WindowPointer(g, span_, x + group * inputs, zeros_.data())
              .Point(first, count, table, patches[thread]);
        });
  }

 private:
  PackedMatrices weights_;
  int64_t span_;
  std::vector<float> zeros_;
};

}  // namespace

absl::StatusOr<PackedMatrices> PackFilters(const Conv2dNhwcArgs& args) {
  const int64_t outputs = args.filter.dim(0) / args.groups;
  const int64_t inputs = args.filter.dim(1);
  const int64_t taps = args.filter.dim(2) * args.filter.dim(3);
  SKIFF_ASSIGN_OR_RETURN(PackedMatrices filters,
                         PackedMatrices::Allocate(args.groups, taps * inputs, outputs));
  for (int64_t group = 0; group < args.groups; ++group) {
    const int64_t first = group * outputs;
    filters.Pack(group,
                 {args.filter.data<float>() + first * inputs * taps, taps, inputs * taps, taps, 1,
                  OptionalFloats(args.gain, first), OptionalFloats(args.bias, first)});
  }
  return filters;
}

std::unique_ptr<ConvAlgorithm> MakeIndirect(const Conv2dNhwcArgs& args, PackedMatrices filters) {
  return std::make_unique<IndirectConv>(args, std::move(filters));
}

ConvResult PackIndirect(const Conv2dNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(PackedMatrices filters, PackFilters(args));
  SKIFF_RETURN_IF_ERROR(filters.UseIntegers(Leeway::Of(args)));
  return MakeIndirect(args, std::move(filters));
}

}  // namespace skiff
