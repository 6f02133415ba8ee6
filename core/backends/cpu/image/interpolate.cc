// The two resizes that models spend time in, a row at a time.
#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/backends/common/region_kernel.h"
#include "core/backends/common/ruler.h"
#include "core/device/cpu_context.h"
#include "core/ops/shapes/window.h"

namespace skiff {
namespace {

using Sample = Ruler::Sample;

// The samples of each output row, and then of each output column.
template <class Sampler>
absl::StatusOr<const Sample*> Samples(CpuContext& context, const Resize& resize,
                                      const Sampler& sample) {
  SKIFF_ASSIGN_OR_RETURN(Sample * samples, context.Scratch<Sample>(resize.to[0] + resize.to[1]));
  Sample* next = samples;
  for (const int axis : {0, 1}) {
    const Ruler ruler(resize, axis);
    for (int64_t i = 0; i < resize.to[axis]; ++i) *next++ = sample(ruler, i);
  }
  return samples;
}

template <class T>
void RepeatPixels(const T* from, const Sample* columns, int64_t width, int64_t channels, T* to) {
  if (channels == 1) {
    for (int64_t i = 0; i < width; ++i) to[i] = from[columns[i].first];
    return;
  }
  for (int64_t i = 0; i < width; ++i) {
    std::memcpy(to + i * channels, from + columns[i].first * channels, channels * sizeof(T));
  }
}

class NearestRegions : public RegionKernel {
 public:
  explicit NearestRegions(const Resize& resize) : rows_(resize, 0) {
    const Ruler across(resize, 1);
    for (int64_t i = 0; i < resize.to[1]; ++i) columns_.push_back(across.Nearest(i).first);
  }

  Access access(size_t /*input*/) const override { return Access::kAround; }

  Region Needs(size_t /*input*/, const Region& out) const override {
    return {{rows_.Nearest(out.rows.begin).first, rows_.Nearest(out.rows.end - 1).first + 1},
            {columns_[out.columns.begin], columns_[out.columns.end - 1] + 1}};
  }

  absl::Status Run(CpuContext& /*context*/, int64_t /*image*/, absl::Span<const Piece> inputs,
                   const Piece& out) const override {
    const auto [rows, columns] = out.region;
    const Piece in = inputs[0];
    int64_t previous = -1;
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      float* to = out.at(row, columns.begin);
      const int64_t source = rows_.Nearest(row).first;
      if (std::exchange(previous, source) == source) {
        std::copy_n(to - out.row_floats(), out.row_floats(), to);
        continue;
      }
      for (int64_t column = columns.begin; column < columns.end; ++column, to += in.channels) {
        std::memcpy(to, in.at(source, columns_[column]), in.channels * sizeof(float));
      }
    }
    return absl::OkStatus();
  }

 private:
  Ruler rows_;
  std::vector<int64_t> columns_;
};

template <class T>
void Blend(const T* __restrict first, const T* __restrict second, T share, int64_t count,
           T* __restrict out) {
  for (int64_t i = 0; i < count; ++i) out[i] = first[i] * (1 - share) + second[i] * share;
}

// Input rows that have been resized across. Output rows come in order, so two are enough.
template <class T>
class WidenedRows {
 public:
  WidenedRows(const T* x, const Images& from, const Sample* columns, int64_t width, T* buffers)
      : x_(x), from_(from), columns_(columns), width_(width), buffers_(buffers) {}

  const T* operator[](int64_t line) {
    T* row = buffers_ + line % 2 * width_ * from_.channels;
    if (std::exchange(held_[line % 2], line) == line) return row;
    const int64_t channels = from_.channels;
    const T* source = x_ + line * from_.width * channels;
    for (int64_t i = 0; i < width_; ++i) {
      const Sample& sample = columns_[i];
      Blend<T>(source + sample.first * channels, source + sample.second * channels, sample.share,
               channels, row + i * channels);
    }
    return row;
  }

 private:
  const T* x_;
  const Images& from_;
  const Sample* columns_;
  int64_t width_;
  T* buffers_;
  int64_t held_[2] = {-1, -1};
};

template <class T>
absl::Status Bilinear(CpuContext& context, const BilinearInterpArgs& args, const Sample* samples) {
  const Images from = Images::Of(args.x, args.data_format);
  const Images to = Images::Of(args.out, args.data_format);
  const int64_t row_size = to.width * to.channels;
  SKIFF_ASSIGN_OR_RETURN(const auto buffers, context.ScratchPerThread<T>(2 * row_size));
  context.ParallelRanges(
      to.count * to.height, 2 * row_size, [&](int64_t begin, int64_t end, int thread) {
        WidenedRows<T> rows(args.x.data<T>(), from, samples + to.height, to.width, buffers[thread]);
        for (int64_t line = begin; line < end; ++line) {
          const Sample& sample = samples[line % to.height];
          const int64_t top = line / to.height * from.height;
          Blend<T>(rows[top + sample.first], rows[top + sample.second], sample.share, row_size,
                   args.out.data<T>() + line * row_size);
        }
      });
  return absl::OkStatus();
}

}  // namespace

absl::Status NearestInterpCpu(CpuContext& context, const NearestInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  SKIFF_ASSIGN_OR_RETURN(
      const Sample* samples,
      Samples(context, resize, [](const Ruler& ruler, int64_t i) { return ruler.Nearest(i); }));
  const Images from = Images::Of(args.x, args.data_format);
  const Images to = Images::Of(args.out, args.data_format);
  const int64_t row_size = to.width * to.channels;
  context.ParallelRanges(
      to.count * to.height, row_size / 2, [&](int64_t begin, int64_t end, int /*thread*/) {
        VisitWidth(args.x.element_size(), [&]<class T> {
          int64_t previous = -1;
          for (int64_t line = begin; line < end; ++line) {
            const int64_t source = line / to.height * from.height + samples[line % to.height].first;
            T* row = args.out.data<T>() + line * row_size;
            if (std::exchange(previous, source) == source) {
              std::copy_n(row - row_size, row_size, row);
            } else {
              RepeatPixels(args.x.data<T>() + source * from.width * from.channels,
                           samples + to.height, to.width, to.channels, row);
            }
          }
        });
      });
  return absl::OkStatus();
}

RegionResult NearestInterpRegionsCpu(const NearestInterpArgs& args) {
  constexpr int64_t kMostColumns = 1 << 16;
  const absl::StatusOr<Resize> resize = ResizeOf(args);
  if (!resize.ok() || !IsChannelsLast(args.data_format) || resize->to[1] > kMostColumns)
    return nullptr;
  return std::make_unique<NearestRegions>(*resize);
}

absl::Status BilinearInterpCpu(CpuContext& context, const BilinearInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  SKIFF_ASSIGN_OR_RETURN(const Sample* samples,
                         Samples(context, resize, [&](const Ruler& ruler, int64_t i) {
                           return ruler.Linear(i, args.align_mode);
                         }));
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T> { return Bilinear<T>(context, args, samples); });
}

}  // namespace skiff
