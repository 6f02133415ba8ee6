// Tiles of the image are transformed, multiplied with the transformed filters in one matrix product
// for each of 36 points, and transformed back.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/backends/cpu/convolution/algorithm.h"
#include "core/backends/cpu/convolution/non_finite_terms.h"
#include "core/backends/cpu/convolution/winograd_filters.h"
#include "core/base/os.h"

namespace skiff {
namespace {

using namespace winograd;

// The floats of the widest vector, and of a cache line.
constexpr int64_t kLine = 16;

// How many tiles a block usually has. A block that takes in a remainder has up to twice as many.
constexpr int64_t kSmallBlock = 12;
constexpr int64_t kLargeBlock = 24;
constexpr int64_t kLargestBlock = 36;

bool AreFinite(const float* values, int64_t count) {
  int others = 0;  // To stop at the first would keep the loop from being vectorised.
  for (const float value : absl::MakeSpan(values, count)) {
    others |= std::abs(value) <= std::numeric_limits<float>::max() ? 0 : 1;
  }
  return others == 0;
}

bool IsFinite(const TensorView* tensor) {
  return tensor == nullptr || AreFinite(tensor->data<float>(), tensor->size());
}

int64_t TilesAlong(const Window& window) { return DivideRoundingUp(window.output, kTile); }

class WinogradConv : public ConvAlgorithm {
 public:
  WinogradConv(Filters filters, NonFiniteTerms non_finite)
      : filters_(std::move(filters)),
        non_finite_(std::move(non_finite)),
        zeros_(filters_.layout().depth) {}

  std::string layout() const override {
    return absl::StrCat("winograd ", kTile, "x", kTile, ", ", filters_.DescribeLayout());
  }
  int64_t byte_size() const override { return filters_.byte_size() + non_finite_.byte_size(); }

  int64_t granule() const override { return kTile; }
  int64_t fixed_bytes() const override {
    return filters_.byte_size() + BlockFloats(UsualBlock()) * sizeof(float);
  }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    const int64_t tiles = g.batch * TilesAlong(g.rows) * TilesAlong(g.columns);
    const int64_t blocks = std::max<int64_t>(tiles / UsualBlock(), 1);
    const int64_t size = RoundUp(DivideRoundingUp(tiles, blocks), 2);
    const int64_t count = DivideRoundingUp(tiles, size);
    SKIFF_ASSIGN_OR_RETURN(const auto for_filters,
                           context.ScratchPerThread<float>(filters_.ScratchFloats(size)));
    const Job job{g, x, out, TilesAlong(g.rows), TilesAlong(g.columns), for_filters};
    const auto block = [&](int64_t index, float* scratch) {
      return Block(*this, job, index * size, std::min(size, tiles - index * size), scratch);
    };

    // With few blocks the threads share each, and so each reads only a part of the weights.
    if (count < 4 * context.threads() || !filters_.are_transformed()) {
      SKIFF_ASSIGN_OR_RETURN(float* scratch, context.Scratch<float>(BlockFloats(size)));
      for (int64_t index = 0; index < count; ++index) {
        block(index, scratch).Run([&](int64_t items, int64_t cycles, CpuContext::RangeTask task) {
          context.ParallelRanges(items, cycles, task);
        });
      }
      return absl::OkStatus();
    }
    SKIFF_ASSIGN_OR_RETURN(const auto scratch, context.ScratchPerThread<float>(BlockFloats(size)));
    const int64_t cycles = size * filters_.byte_size() / 64;
    context.ParallelRanges(count, cycles, [&](int64_t begin, int64_t end, int thread) {
      for (int64_t index = begin; index < end; ++index) {
        block(index, scratch[thread]).Run([&](int64_t items, int64_t, CpuContext::RangeTask task) {
          task(0, items, thread);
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
    PerThread<float> for_filters;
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

    // `cover` works as CpuContext::ParallelRanges does.
    void Run(absl::FunctionRef<void(int64_t, int64_t, CpuContext::RangeTask)> cover) const {
      const int64_t in = RoundUp(job_.g.in_channels, kLine);
      const int64_t out = RoundUp(job_.g.out_channels, kLine);
      const Filters& filters = conv_.filters_;
      std::array<bool, 2 * kLargestBlock> is_finite;
      cover(tiles_, 12 * in, [&](int64_t tile, int64_t end, int /*thread*/) {
        for (; tile < end; ++tile) {
          is_finite[tile] = TransformInput(PixelsUnder(first_ + tile), job_.g.in_channels,
                                           {inputs_.data + tile * in, inputs_.stride});
        }
      });
      const int64_t cycles = kPoints * tiles_ * in * out / 16 / filters.parts();
      cover(filters.parts(), cycles, [&](int64_t part, int64_t end, int thread) {
        for (; part < end; ++part) {
          filters.Multiply(part, tiles_, {inputs_, in}, {products_, out}, job_.for_filters[thread]);
        }
      });
      cover(tiles_, 12 * out, [&](int64_t tile, int64_t end, int /*thread*/) {
        for (; tile < end; ++tile) {
          const Spectrum products{products_.data + tile * out, products_.stride};
          is_finite[tile] ? TransformOutput(products, OutputOf(first_ + tile))
                          : WriteWithNonFiniteTerms(first_ + tile, products);
        }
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
          std::array<const float*, kTaps> window;
          for (int tap = 0; tap < kTaps; ++tap) {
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
    const PanelLayout& layout = filters_.layout();
    return kPoints * (PointStride(tiles, layout.depth) + PointStride(tiles, layout.columns));
  }

  // Weights that stay in the cache may as well be read often.
  int64_t UsualBlock() const {
    if (!filters_.are_transformed()) return kLargestBlock;
    return filters_.byte_size() <= os::CoreCacheBytes() / 2 ? kSmallBlock : kLargeBlock;
  }

  Filters filters_;
  NonFiniteTerms non_finite_;
  std::vector<float> zeros_;
};

// Filters that are too many to keep transformed. Transforming them pays only on a large image.
class WinogradOrDirect : public ConvAlgorithm {
 public:
  WinogradOrDirect(const Conv2dNhwcArgs& args, const PackedMatrices& taps)
      : winograd_(Filters::Untransformed(taps), {}), direct_(MakeIndirect(args, taps)) {}

  std::string layout() const override { return "direct or " + winograd_.layout(); }
  int64_t byte_size() const override { return direct_->byte_size(); }
  // The choice is for a whole image, so this must not be taken tile by tile.
  int64_t fixed_bytes() const override { return kMaxElements; }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    // Transforming a filter takes as long as its products with this many tiles.
    constexpr int64_t kTransformTiles = 8;
    const int64_t pixels = g.rows.output * g.columns.output;
    const int64_t tiles = TilesAlong(g.rows) * TilesAlong(g.columns);
    if (kTaps * pixels <= kPoints * (tiles + kTransformTiles))
      return direct_->Run(context, g, x, out);

    SKIFF_RETURN_IF_ERROR(winograd_.Run(context, g, x, out));
    // No signs are kept for NonFiniteTerms, so an image that would need them is done again.
    ConvGeometry one = g;
    one.batch = 1;
    const int64_t floats = g.rows.input * g.columns.input * g.in_channels;
    for (int64_t image = 0; image < g.batch; ++image, x += floats) {
      if (AreFinite(x, floats)) continue;
      SKIFF_RETURN_IF_ERROR(direct_->Run(context, one, x, out.At(image * pixels * g.out_channels)));
    }
    return absl::OkStatus();
  }

 private:
  WinogradConv winograd_;
  std::unique_ptr<ConvAlgorithm> direct_;
};

// With more filters than this, four times their size is too much to keep, and to read in each run.
bool AreManyFilters(const Conv2dNhwcArgs& args) {
  return args.filter.dim(0) * args.filter.dim(1) > 256 * 256;
}

}  // namespace

bool SuitsWinograd(const Conv2dNhwcArgs& args) {
  // Transformed levels are not whole, and exact products are worth more than the little that is
  // saved with many filters.
  if (args.input_step != 0 && !args.allow_int16 && AreManyFilters(args)) return false;
  return args.groups == 1 && args.filter.dim(2) == 3 && args.filter.dim(3) == 3 &&
         args.strides == IntList({1, 1}) && args.dilations == IntList({1, 1}) &&
         args.filter.dim(0) >= kLine && args.filter.dim(1) >= kLine && IsFinite(&args.filter) &&
         IsFinite(args.gain);
}

ConvResult PackWinograd(const Conv2dNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PackedMatrices taps, PackFilters(args));
  const bool takes_integers =
      args.allow_int16 && PackedMatrices::SuitsIntegers(args.filter.dim(1), args.filter.dim(0));
  if (AreManyFilters(args) && !takes_integers)
    return std::make_unique<WinogradOrDirect>(args, taps);
  SKIFF_ASSIGN_OR_RETURN(Filters filters, Filters::Transformed(taps, takes_integers));
  SKIFF_ASSIGN_OR_RETURN(NonFiniteTerms terms,
                         NonFiniteTerms::Of(args.filter, OptionalFloats(args.gain)));
  return std::make_unique<WinogradConv>(std::move(filters), std::move(terms));
}

}  // namespace skiff
