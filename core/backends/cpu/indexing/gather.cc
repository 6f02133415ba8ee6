#include <algorithm>
#include <cstring>

#include "core/backends/cpu/elementwise/convert.h"
#include "core/backends/cpu/indexing/slices.h"
#include "generated/args/indexing.h"

namespace skiff {
namespace {

absl::Status Gather(CpuContext& context, const TensorView& x, const absl::StatusOr<Slices>& slices,
                    const MutableTensorView& out) {
  if (!slices.ok()) return slices.status();
  const auto [offsets, length] = *slices;
  context.ParallelRanges(std::ssize(offsets), length + 4, [&](int64_t begin, int64_t end, int) {
    VisitWidth(x.element_size(), [&]<class T> {
      const T* from = x.data<T>();
      T* to = out.data<T>();
      for (int64_t i = begin; i < end; ++i) {
        if (length == 1) {
          to[i] = from[offsets[i]];
        } else {
          std::memcpy(to + i * length, from + offsets[i], length * sizeof(T));
        }
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace

absl::Status GatherCpu(CpuContext& context, const GatherArgs& args) {
  return Gather(context, args.x, SlicesAlongAxis(context, args.x.shape(), args.axis, args.index),
                args.out);
}

absl::Status GatherNdCpu(CpuContext& context, const GatherNdArgs& args) {
  return Gather(context, args.x, SlicesAtCoordinates(context, args.x.shape(), args.index),
                args.out);
}

absl::Status TakeAlongAxisCpu(CpuContext& context, const TakeAlongAxisArgs& args) {
  return Gather(context, args.x, ElementsAlongAxis(context, args.x.shape(), args.axis, args.index),
                args.out);
}

absl::Status EmbeddingCpu(CpuContext& context, const EmbeddingArgs& args) {
  SKIFF_RETURN_IF_ERROR(Gather(
      context, args.weight,
      SlicesAlongAxis(context, args.weight.shape(), 0, args.x, Negatives::kRefuse), args.out));
  const int64_t row_bytes = args.weight.dim(1) * args.weight.element_size();
  for (int64_t i = 0; args.padding_idx >= 0 && i < args.x.size(); ++i) {
    if (args.x.at(i).integer() == args.padding_idx)
      std::memset(args.out.bytes() + i * row_bytes, 0, row_bytes);
  }
  return absl::OkStatus();
}

absl::Status OneHotCpu(CpuContext& context, const OneHotArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Slices classes, SlicesAlongAxis(context, {args.num_classes}, 0,
                                                               args.x, Negatives::kRefuse));
  Fill(args.out, 0);
  auto* vector = args.out.data<float>();
  for (const int64_t one : classes.offsets)
    std::exchange(vector, vector + args.num_classes)[one] = 1;
  return absl::OkStatus();
}

}  // namespace skiff
