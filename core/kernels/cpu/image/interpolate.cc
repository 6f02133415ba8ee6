#include <algorithm>
#include <cstring>
#include <utility>

#include "core/device/cpu_context.h"
#include "core/ops/shapes/image.h"
#include "core/ops/shapes/window.h"
#include "generated/args/image.h"

namespace skiff {
namespace {

// The input pixels behind one output index, and the share of the second.
struct Sample {
  int64_t first;
  int64_t second = 0;
  float share = 0;
};

// Maps output indices to input coordinates, in float32 as Paddle does.
struct Ruler {
  Sample Nearest(int64_t index) const {
    const float at = ratio * static_cast<float>(index);
    return {Limit(align_corners ? at + 0.5F : at)};
  }

  Sample Linear(int64_t index, bool half_pixel) const {
    const auto position = static_cast<float>(index);
    const float at =
        half_pixel ? std::max(ratio * (position + 0.5F) - 0.5F, 0.0F) : ratio * position;
    const int64_t first = Limit(at);
    return {first, std::min(first + 1, input - 1), at - static_cast<float>(first)};
  }

  int64_t Limit(float at) const { return std::clamp<int64_t>(Scalar(at).integer(), 0, input - 1); }

  int64_t input;
  float ratio;
  bool align_corners;
};

// The samples of each output row, and then of each output column.
template <class Args, class Sampler>
absl::StatusOr<const Sample*> Samples(CpuContext& context, const Args& args,
                                      const Sampler& sample) {
  const Images from(args.x, args.data_format);
  const Images to(args.out, args.data_format);
  SKIFF_ASSIGN_OR_RETURN(Sample * samples, context.Scratch<Sample>(to.height + to.width));
  Sample* next = samples;
  for (const int axis : {0, 1}) {
    const int64_t input = axis == 0 ? from.height : from.width;
    const int64_t output = axis == 0 ? to.height : to.width;
    const float scale = RequestedScale(args.size_tensor, args.scale_tensor, args.scale, axis);
    float ratio = scale > 0 ? 1 / scale : static_cast<float>(input) / static_cast<float>(output);
    if (args.align_corners) ratio = static_cast<float>(input - 1) / static_cast<float>(output - 1);
    if (output == 1) ratio = 0;
    if (args.x.shape() == args.out.shape()) ratio = 1;
    for (int64_t i = 0; i < output; ++i)
      *next++ = sample(Ruler{input, ratio, args.align_corners}, i);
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
  const Images from(args.x, args.data_format);
  const Images to(args.out, args.data_format);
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
  SKIFF_ASSIGN_OR_RETURN(
      const Sample* samples,
      Samples(context, args, [](const Ruler& ruler, int64_t i) { return ruler.Nearest(i); }));
  const Images from(args.x, args.data_format);
  const Images to(args.out, args.data_format);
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

absl::Status BilinearInterpCpu(CpuContext& context, const BilinearInterpArgs& args) {
  const bool half_pixel = args.align_mode == 0 && !args.align_corners;
  SKIFF_ASSIGN_OR_RETURN(const Sample* samples,
                         Samples(context, args, [&](const Ruler& ruler, int64_t i) {
                           return ruler.Linear(i, half_pixel);
                         }));
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T> { return Bilinear<T>(context, args, samples); });
}

}  // namespace skiff
