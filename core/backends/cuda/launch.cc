#include "core/backends/cuda/launch.h"

#include "core/backends/common/blocked_loop.h"

namespace skiff {

absl::Status CheckFitsKernel(int64_t size) {
  constexpr int64_t kMostSize = 1 << 29;
  if (size <= kMostSize) return absl::OkStatus();
  return ResourceExhausted("an axis reaches ", size, ", and on a GPU the limit is ", kMostSize);
}

void CopyStrided(Stream& stream, const TensorView& x, const StridedView& from,
                 const MutableTensorView& out, const StridedView& to) {
  if (ElementCount(from.shape) == 0) return;
  const auto width = static_cast<int>(x.element_size());
  cuda::CopyStrided copy{WalkOf<2, 2 * cuda::kMostAxes>(from.shape, {from.strides, to.strides}),
                         {width, x.bytes() + from.offset * width, out.bytes() + to.offset * width}};
  // Where neighbours stay neighbours, several move as one wider element.
  cuda::CopyStrided::Axes& walk = copy.walk;
  for (int run = sizeof(cuda::Lanes<cuda::kQuad>) / width; run > 1; run /= 2) {
    if (walk.strides[0][0] != 1 || walk.strides[0][1] != 1 || !walk.HasRunsOf(run) ||
        from.offset % run != 0 || to.offset % run != 0) {
      continue;
    }
    copy.move.width *= run;
    walk.sizes[0] = walk.sizes[0].size() / run;
    for (int axis = 1; axis < walk.rank; ++axis) {
      for (int64_t& stride : walk.strides[axis]) stride /= run;
    }
    break;
  }
  Launch(stream, walk.count(), copy);
}

void CopyView(Stream& stream, const TensorView& x, const StridedView& from,
              const MutableTensorView& out) {
  CopyStrided(stream, x, from, out, StridedView({out.dtype(), from.shape, nullptr}));
}

template <class T>
void LaunchFormula(CudaContext& context, const cuda::Formula& formula, TensorList inputs,
                   const MutableTensorView& out) {
  absl::InlinedVector<Shape, cuda::Formula::kMostInputs> strides;
  for (const TensorView& input : inputs)
    strides.push_back(BroadcastStrides(input.shape(), out.shape()));
  const auto walk = WalkOf<cuda::Formula::kMostInputs>(out.shape(), strides);
  const auto is_condition = [](const TensorView& x) { return x.dtype() == DataType::kBool; };
  const auto launch = [&]<int kLanes> {
    cuda::Map<T, kLanes> map{formula, walk};
    std::ranges::transform(inputs, map.inputs, &TensorView::bytes);
    std::ranges::transform(inputs, map.is_condition, is_condition);
    map.out = out.bytes();
    map.gives_condition = is_condition(out);
    Launch(context, out.size() / kLanes, map);
  };
  if constexpr (std::is_same_v<T, float>) {
    if (walk.HasRunsOf(cuda::kQuad) && !is_condition(out) &&
        std::ranges::none_of(inputs, is_condition)) {
      return launch.template operator()<cuda::kQuad>();
    }
  }
  launch.template operator()<1>();
}

template void LaunchFormula<float>(CudaContext&, const cuda::Formula&, TensorList,
                                   const MutableTensorView&);
template void LaunchFormula<int32_t>(CudaContext&, const cuda::Formula&, TensorList,
                                     const MutableTensorView&);
template void LaunchFormula<int64_t>(CudaContext&, const cuda::Formula&, TensorList,
                                     const MutableTensorView&);
template void LaunchFormula<bool>(CudaContext&, const cuda::Formula&, TensorList,
                                  const MutableTensorView&);

}  // namespace skiff
