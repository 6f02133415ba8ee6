#include <algorithm>

#include "core/backends/cpu/detection/box.h"
#include "core/device/cpu_context.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// Returns how many positions it wrote to `kept`. Unlike in Suppression, a NaN overlap is tolerated.
template <class T>
int64_t KeepApart(const NmsArgs& args, int64_t* kept) {
  const T* boxes = args.x.data<T>();
  int64_t count = 0;
  for (int64_t i = 0; i < args.x.dim(0); ++i) {
    const auto suppresses = [&](int64_t earlier) {
      return Iou(Box<T>::At(boxes, earlier), Box<T>::At(boxes, i), T{0}) >
             static_cast<T>(args.threshold);
    };
    if (std::none_of(kept, kept + count, suppresses)) kept[count++] = i;
  }
  return count;
}

}  // namespace

absl::Status NmsCpu(CpuContext& context, const NmsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(int64_t* kept, context.Scratch<int64_t>(args.x.dim(0)));
  const int64_t count = VisitAmong<float, double>(
      args.x.dtype(), [&]<class T>() { return KeepApart<T>(args, kept); });
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, {count}));
  std::copy_n(kept, count, args.out.data<int64_t>());
  return absl::OkStatus();
}

}  // namespace skiff
