// Every kernel. Each is plain data, whose call computes one item on the host or on a GPU.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_

#include <cstdint>
#include <type_traits>

#include "core/backends/cuda/device/convolution.h"
#include "core/backends/cuda/device/elementwise.h"
#include "core/backends/cuda/device/images.h"
#include "core/backends/cuda/device/indexing.h"
#include "core/backends/cuda/device/lines.h"
#include "core/backends/cuda/device/movement.h"
#include "core/backends/cuda/device/operands.h"
#include "core/backends/cuda/device/pictures.h"
#include "core/backends/cuda/device/recurrent.h"
#include "core/backends/cuda/device/sort.h"
#include "core/backends/cuda/device/yolo_box.h"

namespace skiff::cuda {

template <class... Kernel>
struct KernelList {
  template <class Wanted>
  static constexpr int NumberOf() {
    static_assert((std::is_same_v<Wanted, Kernel> || ...));
    int number = 0;
    static_cast<void>(((std::is_same_v<Wanted, Kernel> || ++number < 0) || ...));
    return number;
  }

  // Calls `visit` with `parameters` as the kernel of that number.
  template <class Visitor>
  static void Visit(int number, const void* parameters, const Visitor& visit) {
    ((NumberOf<Kernel>() == number ? visit(*static_cast<const Kernel*>(parameters)) : void()), ...);
  }
};

using Kernels = KernelList<
    Map<float>, Map<float, kQuad>, Map<int32_t>, Map<int64_t>, Map<bool>, Cast,         //
    GatherOperand<1>, GatherOperand<kQuad>, HalveOperand,                               //
    Finish<1>, Finish<kQuad>, Depthwise<1>, Depthwise<kQuad>, Col2im, RnnStep,          //
    CopyStrided, Fill, Pad, KeepDiagonals,                                              //
    Gather, GatherAtCoordinates, TakeAlongAxis, OneHot,                                 //
    PutAlongAxis<float>, PutAlongAxis<int32_t>, PutAlongAxis<int64_t>,                  //
    Pool<1>, Pool<kQuad>, Resize<1>, Resize<kQuad>, BlendAlongAxis,                     //
    GridSample<1>, GridSample<4>, GridSample<8>, YoloBox,                               //
    SamplePicture<BoxSampling>, SamplePicture<AreaSampling>,                            //
    Reduce<float>, Reduce<int64_t>, Shorten<float, 1>, Shorten<float, kQuad>,           //
    Shorten<int64_t, 1>, FindExtreme<float>, FindExtreme<int64_t>, Softmax, LayerNorm,  //
    RunningSum<float>, RunningSum<int32_t>, RunningSum<int64_t>, StartSort, MergeRuns, TakeSorted>;

// Whether each of a kernel's items takes a team of threads, and not just one.
template <class Kernel>
concept TakesTeams = requires(Kernel kernel) { kernel.lines; };

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_
