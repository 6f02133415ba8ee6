// The ops that only move an image's elements.
#include <algorithm>
#include <cstring>
#include <vector>

#include "core/backends/cpu/movement/strided_copy.h"
#include "core/ops/shapes/window.h"
#include "generated/args/image.h"

namespace skiff {
namespace {

struct StridedAxis {
  int64_t size;
  int64_t stride;
};

struct ImageAxes {
  StridedAxis batch;
  StridedAxis channel;
  StridedAxis row;
  StridedAxis column;
};

ImageAxes AxesOf(const TensorView& x, DataFormat format) {
  const Shape strides = RowMajorStrides(x.shape());
  const auto axis = [&](int index) { return StridedAxis{x.dim(index), strides[index]}; };
  if (IsChannelsLast(format)) return {axis(0), axis(3), axis(1), axis(2)};
  return {axis(0), axis(1), axis(2), axis(3)};
}

// One loop of a copy, with its strides in the source and in the target.
struct Loop {
  int64_t size;
  int64_t from;
  int64_t to;
};

Loop Unchanged(const StridedAxis& axis) { return {axis.size, axis.stride, axis.stride}; }

// Nests the loops in the order of the target's memory. The offsets are in elements.
void Copy(const CpuContext& context, std::vector<Loop> loops, const TensorView& x,
          const MutableTensorView& out, int64_t x_offset = 0, int64_t out_offset = 0) {
  std::ranges::sort(loops, std::ranges::greater(), &Loop::to);
  Shape shape;
  StridedCopy::Source from{x.bytes() + x_offset * x.element_size()};
  StridedCopy::Target to{out.bytes() + out_offset * x.element_size()};
  for (const Loop& loop : loops) {
    shape.push_back(loop.size);
    from.strides.push_back(loop.from);
    to.strides.push_back(loop.to);
  }
  StridedCopy(shape, x.element_size(), from, to).Run(context);
}

// From images with many channels to those with `side` times the height and width.
std::vector<Loop> SpreadLoops(const ImageAxes& deep, const ImageAxes& wide, int64_t side) {
  return {Unchanged(deep.batch),
          {wide.channel.size, deep.channel.stride * side * side, wide.channel.stride},
          {deep.row.size, deep.row.stride, wide.row.stride * side},
          {side, deep.channel.stride * side, wide.row.stride},
          {deep.column.size, deep.column.stride, wide.column.stride * side},
          {side, deep.channel.stride, wide.column.stride}};
}

// Copies channels [begin, end) of each frame `delay` frames later in its clip.
void Delay(const CpuContext& context, const TemporalShiftArgs& args, int64_t begin, int64_t end,
           int64_t delay) {
  const auto [frame, channel, row, column] = AxesOf(args.x, args.data_format);
  const int64_t frames = args.seg_num - std::abs(delay);
  if (frames == 0 || begin == end) return;
  const int64_t first = begin * channel.stride;
  Copy(context,
       {Unchanged({frame.size / args.seg_num, frame.stride * args.seg_num}),
        Unchanged({frames, frame.stride}), Unchanged({end - begin, channel.stride}), Unchanged(row),
        Unchanged(column)},
       args.x, args.out, first + (delay < 0 ? frame.stride : 0),
       first + (delay > 0 ? frame.stride : 0));
}

}  // namespace

absl::Status PixelShuffleCpu(CpuContext& context, const PixelShuffleArgs& args) {
  Copy(context,
       SpreadLoops(AxesOf(args.x, args.data_format), AxesOf(args.out, args.data_format),
                   args.upscale_factor),
       args.x, args.out);
  return absl::OkStatus();
}

absl::Status PixelUnshuffleCpu(CpuContext& context, const PixelUnshuffleArgs& args) {
  std::vector<Loop> loops = SpreadLoops(AxesOf(args.out, args.data_format),
                                        AxesOf(args.x, args.data_format), args.downscale_factor);
  for (Loop& loop : loops) std::swap(loop.from, loop.to);
  Copy(context, loops, args.x, args.out);
  return absl::OkStatus();
}

absl::Status ChannelShuffleCpu(CpuContext& context, const ChannelShuffleArgs& args) {
  const auto [batch, channel, row, column] = AxesOf(args.x, args.data_format);
  const int64_t length = channel.size / args.groups;
  Copy(context,
       {Unchanged(batch),
        Unchanged(row),
        Unchanged(column),
        {args.groups, channel.stride * length, channel.stride},
        {length, channel.stride, channel.stride * args.groups}},
       args.x, args.out);
  return absl::OkStatus();
}

absl::Status TemporalShiftCpu(CpuContext& context, const TemporalShiftArgs& args) {
  const int64_t channels = AxesOf(args.x, args.data_format).channel.size;
  const auto share = [&](int64_t times) {
    const float count = static_cast<float>(times * channels) * static_cast<float>(args.shift_ratio);
    return std::clamp<int64_t>(Scalar(count).integer(), 0, channels);
  };
  std::memset(args.out.bytes(), 0, args.out.byte_size());
  Delay(context, args, 0, share(1), 1);
  Delay(context, args, share(1), share(2), -1);
  Delay(context, args, share(2), channels, 0);
  return absl::OkStatus();
}

}  // namespace skiff
