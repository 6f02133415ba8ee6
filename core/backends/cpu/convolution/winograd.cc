// Tiles of the image are transformed, multiplied with the transformed filters in one matrix product
// for each of 36 points, and transformed back.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/backends/cpu/convolution/algorithm.h"
#include "core/backends/cpu/convolution/non_finite_terms.h"
#include "core/backends/cpu/convolution/winograd_transforms.h"
#include "core/backends/cpu/gemm/gemm.h"
#include "core/base/os.h"

namespace skiff {
namespace {

using namespace winograd;

// The floats of the widest vector, and of a cache line.
constexpr int64_t kLine = 16;

// How many tiles a block usually has. A block that takes in a remainder has up to twice as many.
constexpr int64_t kSmallBlock = 12;
constexpr int64_t kLargeBlock = 24;

bool IsFinite(const TensorView* tensor) {
  if (tensor == nullptr) return true;
  int others = 0;  // To stop at the first would keep the loop from being vectorised.
  for (const float value : absl::MakeSpan(tensor->data<float>(), tensor->size())) {
    others += std::abs(value) <= std::numeric_limits<float>::max() ? 0 : 1;
  }
  return others == 0;
}

class WinogradConv : public ConvAlgorithm {
 public:
  absl::Status Pack(const Conv2dNhwcArgs& args) {
    const int64_t outputs = args.filter.dim(0);
    const int64_t inputs = args.filter.dim(1);
    zeros_.resize(inputs);
    SKIFF_ASSIGN_OR_RETURN(weights_, PackedMatrices::Allocate(kPoints, inputs, outputs));
    // In the layout of a product's weights, a filter's taps are nine matrices that can be
    // transformed element by element.
    SKIFF_ASSIGN_OR_RETURN(const auto taps, PackedMatrices::Allocate(9, inputs, outputs));
    for (int64_t tap = 0; tap < taps.count(); ++tap) {
      taps.Pack(tap, {.data = args.filter.data<float>() + tap,
                      .depth_stride = 9,
                      .column_stride = 9 * inputs,
                      .gain = OptionalFloats(args.gain)});
    }
    const int64_t floats = weights_.layout().floats();
    TransformFilters(taps.matrix(0), floats, {weights_.matrix(0), floats});
    weights_.SetBias(kPointOfOnes, OptionalFloats(args.bias));
    SKIFF_ASSIGN_OR_RETURN(non_finite_, NonFiniteTerms::Of(args.filter, OptionalFloats(args.gain)));
    return absl::OkStatus();
  }

  std::string layout() const override {
    return absl::StrCat("winograd ", kTile, "x", kTile, ", ", weights_.DescribeLayout());
  }
  int64_t byte_size() const override { return weights_.byte_size() + non_finite_.byte_size(); }

  int64_t granule() const override { return kTile; }
  int64_t fixed_bytes() const override {
    return weights_.byte_size() + BlockFloats(UsualBlock()) * sizeof(float);
  }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    const Job job{g, x, out, DivideRoundingUp(g.rows.output, kTile),
                  DivideRoundingUp(g.columns.output, kTile)};
    const int64_t tiles = g.batch * job.down * job.across;
    const int64_t blocks = std::max<int64_t>(tiles / UsualBlock(), 1);
    const int64_t size = RoundUp(DivideRoundingUp(tiles, blocks), 2);
    const auto block = [&](int64_t index, float* scratch) {
      return Block(*this, job, index * size, std::min(size, tiles - index * size), scratch);
    };
    const int64_t count = DivideRoundingUp(tiles, size);

    // With few blocks the threads share each, and so each reads only a part of the weights.
    if (count < 4 * context.threads()) {
      SKIFF_ASSIGN_OR_RETURN(float* scratch, context.Scratch<float>(BlockFloats(size)));
      for (int64_t index = 0; index < count; ++index) {
        block(index, scratch).Run([&](int64_t items, int64_t cycles, const auto& task) {
          context.ParallelFor(items, cycles, task);
        });
      }
      return absl::OkStatus();
    }
    SKIFF_ASSIGN_OR_RETURN(const auto scratch, context.ScratchPerThread<float>(BlockFloats(size)));
    const int64_t cycles = size * weights_.byte_size() / 64;
    context.ParallelRanges(count, cycles, [&](int64_t begin, int64_t end, int thread) {
      for (int64_t index = begin; index < end; ++index) {
        block(index, scratch[thread]).Run([](int64_t items, int64_t, const auto& task) {
          for (int64_t item = 0; item < items; ++item) task(item);
        });
      }
    });
    return absl::OkStatus();
  }

 private:
  struct Job {
    const ConvGeometry& g;
    const float* x;
    FusedOutput out;
    // The tiles of one image.
    int64_t down;
    int64_t across;
  };

  // Consecutive tiles, which go through each product together.
  class Block {
   public:
    Block(const WinogradConv& conv, const Job& job, int64_t first, int64_t tiles, float* scratch)
        : conv_(conv),
          job_(job),
          first_(first),
          tiles_(tiles),
          inputs_{scratch, PointStride(tiles, job.g.in_channels)},
          products_{scratch + kPoints * inputs_.stride, PointStride(tiles, job.g.out_channels)} {}

    template <class ForEach>
    void Run(const ForEach& for_each) const {
      const int64_t in = RoundUp(job_.g.in_channels, kLine);
      const int64_t out = RoundUp(job_.g.out_channels, kLine);
      const CpuEpilogue none;
      std::array<bool, 2 * kLargeBlock> is_finite;
      for_each(tiles_, 12 * in, [&](int64_t tile) {
        is_finite[tile] = TransformInput(PixelsUnder(first_ + tile), job_.g.in_channels,
                                         {inputs_.data + tile * in, inputs_.stride});
      });
      for_each(kPoints, tiles_ * in * out / 16, [&](int64_t point) {
        MultiplyRows(inputs_.data + point * inputs_.stride, tiles_, in, conv_.weights_, point,
                     {products_.data + point * products_.stride, nullptr, &none}, out);
      });
      for_each(tiles_, 12 * out, [&](int64_t tile) {
        const Spectrum products{products_.data + tile * out, products_.stride};
        is_finite[tile] ? TransformOutput(products, OutputOf(first_ + tile))
                        : WriteWithNonFiniteTerms(first_ + tile, products);
      });
    }

   private:
    struct Corner {
      int64_t image;
      int64_t row;
      int64_t column;
    };

    Corner CornerOf(int64_t tile) const {
      const int64_t line = tile / job_.across;
      return {line / job_.down, line % job_.down * kTile, tile % job_.across * kTile};
    }

    std::array<const float*, kPoints> PixelsUnder(int64_t tile) const {
      const ConvGeometry& g = job_.g;
      const auto [image, top, left] = CornerOf(tile);
      std::array<const float*, kPoints> pixels;
      for (int i = 0; i < kSpan; ++i) {
        const int64_t row = g.rows.start(top) + i;
        const int64_t line = (image * g.rows.input + row) * g.columns.input;
        for (int j = 0; j < kSpan; ++j) {
          const int64_t column = g.columns.start(left) + j;
          const bool inside =
              row >= 0 && row < g.rows.input && column >= 0 && column < g.columns.input;
          pixels[i * kSpan + j] =
              inside ? job_.x + (line + column) * g.in_channels : conv_.zeros_.data();
        }
      }
      return pixels;
    }

    OutputTile OutputOf(int64_t tile) const {
      const ConvGeometry& g = job_.g;
      const auto [image, top, left] = CornerOf(tile);
      const int64_t pixel = (image * g.rows.output + top) * g.columns.output + left;
      return {job_.out.At(pixel * g.out_channels), std::min<int64_t>(kTile, g.rows.output - top),
              std::min<int64_t>(kTile, g.columns.output - left), g.out_channels,
              g.columns.output * g.out_channels};
    }

    // The terms must be in the sums before the epilogue, so those pass through the stack.
    void WriteWithNonFiniteTerms(int64_t tile, Spectrum products) const {
      constexpr int64_t kMostChannels = 256;
      const std::array<const float*, kPoints> pixels = PixelsUnder(tile);
      const OutputTile to = OutputOf(tile);
      const CpuEpilogue none;
      std::array<float, kMostChannels * kTile * kTile> sums;
      for (int64_t first = 0; first < to.channels; first += kMostChannels) {
        const int64_t count = std::min(kMostChannels, to.channels - first);
        TransformOutput(
            {products.data + first, products.stride},
            {{sums.data(), nullptr, &none}, to.rows, to.columns, count, to.columns * count});
        for (int64_t i = 0; i < to.rows * to.columns; ++i) {
          const int64_t row = i / to.columns;
          const int64_t column = i % to.columns;
          std::array<const float*, NonFiniteTerms::kTaps> window;
          for (int tap = 0; tap < NonFiniteTerms::kTaps; ++tap) {
            window[tap] = pixels[(row + tap / 3) * kSpan + column + tap % 3];
          }
          const absl::Span<float> pixel = absl::MakeSpan(sums).subspan(i * count, count);
          conv_.non_finite_.AddTo(pixel, first, window);
          ApplyEpilogue(pixel.data(), count,
                        to.out.At(row * to.row_stride + column * to.channels + first));
        }
      }
    }

    const WinogradConv& conv_;
    const Job& job_;
    int64_t first_;
    int64_t tiles_;
    Spectrum inputs_;
    Spectrum products_;
  };

  // An odd number of cache lines, so that a tile's points fall in different sets of the cache.
  static int64_t PointStride(int64_t tiles, int64_t channels) {
    return (tiles * DivideRoundingUp(channels, kLine) | 1) * kLine;
  }

  int64_t BlockFloats(int64_t tiles) const {
    const PanelLayout& layout = weights_.layout();
    return kPoints * (PointStride(tiles, layout.depth) + PointStride(tiles, layout.columns));
  }

  // Weights that stay in the cache may as well be read often.
  int64_t UsualBlock() const {
    return weights_.byte_size() <= os::CoreCacheBytes() / 2 ? kSmallBlock : kLargeBlock;
  }

  PackedMatrices weights_;
  NonFiniteTerms non_finite_;
  std::vector<float> zeros_;
};

}  // namespace

bool SuitsWinograd(const Conv2dNhwcArgs& args) {
  // With more filters than this, the fourfold weights take longer to read than the products that
  // they save.
  constexpr int64_t kMostFilters = 256 * 256;
  const int64_t outputs = args.filter.dim(0);
  const int64_t inputs = args.filter.dim(1);
  return args.groups == 1 && args.filter.dim(2) == 3 && args.filter.dim(3) == 3 &&
         args.strides == IntList({1, 1}) && args.dilations == IntList({1, 1}) && inputs >= kLine &&
         outputs >= kLine && inputs * outputs <= kMostFilters && IsFinite(&args.filter) &&
         IsFinite(args.gain);
}

ConvResult PackWinograd(const Conv2dNhwcArgs& args) {
  auto algorithm = std::make_unique<WinogradConv>();
  SKIFF_RETURN_IF_ERROR(algorithm->Pack(args));
  return algorithm;
}

}  // namespace skiff
