#include <algorithm>
#include <utility>

#include "core/backends/cpu/convolution/algorithm.h"
#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/convolution/depthwise.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/gemm/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

// One row of the output. Vectors run over channels.
struct Line {
  const ConvGeometry& g;
  // The first row of the filter that is not in the padding, the image row under it, and how many
  // such rows there are.
  const float* weights;
  const float* x;
  int64_t filter_rows;
  const float* bias;
  FusedOutput out;
};

// Computes one pixel, with a filter of any size.
HWY_FLATTEN void Pixel(const Line& line, int64_t column) {
  const ConvGeometry& g = line.g;
  const int64_t channels = g.in_channels;
  const FusedOutput out = line.out.At(column * channels);
  ForEachVector(channels, [&](int64_t channel, auto lanes) HWY_ATTR {
    Vector sum = lanes.Load(line.bias + channel);
    for (int64_t i = 0; i < line.filter_rows; ++i) {
      for (int64_t j = 0; j < g.columns.kernel; ++j) {
        const int64_t source = g.columns.start(column) + j * g.columns.dilation;
        if (source < 0 || source >= g.columns.input) continue;
        const int64_t pixel = i * g.rows.dilation * g.columns.input + source;
        sum = hn::MulAdd(lanes.Load(line.x + pixel * channels + channel),
                         lanes.Load(line.weights + (i * g.columns.kernel + j) * channels + channel),
                         sum);
      }
    }
    lanes.Store(sum, out.data + channel);
  });
  Activate(out.data, channels, out);
}

// Computes kPixels neighbours, for a filter of known width and stride. Each input is loaded once
// for all the sums that it is in. Only with kAtEdge may a window reach into the padding.
template <int kWidth, int kStride, int kPixels, bool kAtEdge, class Lanes>
HWY_FLATTEN HWY_NOINLINE void Tile(const Line& line, int64_t column, Lanes lanes) {
  constexpr int kSpan = (kPixels - 1) * kStride + kWidth;
  const ConvGeometry& g = line.g;
  const int64_t channels = g.in_channels;
  const int64_t start = g.columns.start(column);
  const int64_t row_stride = g.rows.dilation * g.columns.input * channels;
  const auto width = static_cast<uint64_t>(g.columns.input);

  for (int64_t next = 0; next < channels; next += kLanes) {
    // A last, partial vector overlaps the one before it.
    const int64_t channel = std::is_same_v<Lanes, AllLanes> ? std::min(next, channels - kLanes) : 0;
    Vector sums[kPixels];
    HWY_UNROLL(8)
    for (Vector& sum : sums) sum = lanes.Load(line.bias + channel);
    const float* weights = line.weights + channel;
    for (int64_t i = 0; i < line.filter_rows; ++i) {
      Vector weight[kWidth];
      HWY_UNROLL(8)
      for (int j = 0; j < kWidth; ++j, weights += channels) weight[j] = lanes.Load(weights);
      int64_t offset = i * row_stride + start * channels + channel;
      HWY_UNROLL(24)
      for (int at = 0; at < kSpan; ++at, offset += channels) {
        KeepInOneRegister(offset);
        if (kAtEdge && static_cast<uint64_t>(start + at) >= width) continue;
        const Vector input = lanes.Load(line.x + offset);
        HWY_UNROLL(8)
        for (int p = 0; p < kPixels; ++p) {
          const int j = at - p * kStride;
          if (j >= 0 && j < kWidth) sums[p] = hn::MulAdd(input, weight[j], sums[p]);
        }
      }
    }
    const FusedOutput out = line.out.At(column * channels + channel);
    if (out.residual != nullptr) {
      HWY_UNROLL(8)
      for (int p = 0; p < kPixels; ++p)
        sums[p] = hn::Add(sums[p], lanes.Load(out.residual + p * channels));
    }
    WithActivation(*out.epilogue, [&](const auto& activation) HWY_ATTR {
      HWY_UNROLL(8)
      for (int p = 0; p < kPixels; ++p) lanes.Store(activation(sums[p]), out.data + p * channels);
    });
  }
}

// Computes the row from `column` on: in tiles of kPixels, and what is left in tiles of half that.
template <int kWidth, int kStride, int kPixels = 8, class Lanes = AllLanes>
void Tiles(const Line& line, Lanes lanes = {}, int64_t column = 0) {
  const Window& columns = line.g.columns;
  for (; column + kPixels <= columns.output; column += kPixels) {
    if constexpr (kPixels == 8) {
      if (columns.start(column) >= 0 &&
          columns.start(column + kPixels - 1) + kWidth <= columns.input) {
        Tile<kWidth, kStride, kPixels, false>(line, column, lanes);
        continue;
      }
    }
    Tile<kWidth, kStride, kPixels, true>(line, column, lanes);
  }
  if constexpr (kPixels > 1) Tiles<kWidth, kStride, kPixels / 2>(line, lanes, column);
}

void Pixels(const Line& line) {
  const Window& columns = line.g.columns;
  if (columns.dilation == 1 && line.g.in_channels >= kLanes) {
    if (columns.kernel == 3 && columns.stride == 1) return Tiles<3, 1>(line);
    if (columns.kernel == 3 && columns.stride == 2) return Tiles<3, 2>(line);
    if (columns.kernel == 5 && columns.stride == 1) return Tiles<5, 1>(line);
    if (columns.kernel == 5 && columns.stride == 2) return Tiles<5, 2>(line);
    if (columns.kernel == 7 && columns.stride == 1) return Tiles<7, 1>(line);
  }
  if constexpr (kLanes > 8) {  // Mobile networks begin with fewer channels than such a vector has.
    if (columns.dilation == 1 && columns.kernel == 3 && columns.stride <= 2) {
      const FirstLanes few{static_cast<size_t>(line.g.in_channels)};
      return columns.stride == 1 ? Tiles<3, 1>(line, few) : Tiles<3, 2>(line, few);
    }
  }
  for (int64_t column = 0; column < columns.output; ++column) Pixel(line, column);
}

// `packed` is the biases, and then the weights as [height, width, channels].
void DepthwiseLine(const ConvGeometry& g, const float* x, const float* packed, int64_t line,
                   const FusedOutput& out) {
  const Window& rows = g.rows;
  const int64_t start = rows.start(line % rows.output);
  const auto taps_before = [&](int64_t row) {
    return std::min(DivideRoundingUp(std::max<int64_t>(row - start, 0), rows.dilation),
                    rows.kernel);
  };
  const int64_t first = taps_before(0);
  const int64_t count = taps_before(rows.input) - first;
  const int64_t row =
      line / rows.output * rows.input + (count > 0 ? start + first * rows.dilation : 0);
  const int64_t floats = g.columns.output * g.in_channels;
  Pixels({g, packed + (1 + first * g.columns.kernel) * g.in_channels,
          x + row * g.columns.input * g.in_channels, count, packed, out.At(line * floats)});
  out.epilogue->ApplyTail(out.data + line * floats, floats);
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

namespace {

HWY_EXPORT(DepthwiseLine);

class DepthwiseConv : public ConvAlgorithm {
 public:
  explicit DepthwiseConv(DenseTensor packed) : packed_(std::move(packed)) {}

  std::string layout() const override { return "depthwise, channels last, float32"; }
  int64_t byte_size() const override { return packed_.byte_size(); }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    context.ParallelFor(
        g.batch * g.rows.output, g.columns.output * packed_.size() / 8, [&](int64_t line) {
          HWY_DYNAMIC_DISPATCH(DepthwiseLine)(g, x, packed_.data<float>(), line, out);
        });
    return absl::OkStatus();
  }

 private:
  DenseTensor packed_;
};

}  // namespace

ConvResult PackDepthwise(const Conv2dNhwcArgs& args) {
  const int64_t channels = args.groups;
  const int64_t taps = args.filter.size() / channels;
  SKIFF_ASSIGN_OR_RETURN(DenseTensor packed,
                         DenseTensor::Allocate(DataType::kFloat32, {1 + taps, channels}));
  for (int64_t c = 0; c < channels; ++c) {
    const float gain = args.gain != nullptr ? args.gain->data<float>()[c] : 1;
    packed.data<float>()[c] = args.bias != nullptr ? args.bias->data<float>()[c] : 0;
    for (int64_t tap = 0; tap < taps; ++tap) {
      packed.data<float>()[(1 + tap) * channels + c] =
          gain * args.filter.data<float>()[c * taps + tap];
    }
  }
  return std::make_unique<DepthwiseConv>(std::move(packed));
}

}  // namespace skiff
#endif
