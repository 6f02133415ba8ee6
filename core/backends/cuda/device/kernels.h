// Every kernel. Each is plain data, whose call computes one item on the host or on a GPU.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_

#include <cstdint>
#include <type_traits>

#include "core/backends/cuda/device/convolution.h"
#include "core/backends/cuda/device/elementwise.h"
#include "core/backends/cuda/device/images.h"
#include "core/backends/cuda/device/lines.h"
#include "core/backends/cuda/device/movement.h"
#include "core/backends/cuda/device/recurrent.h"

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

using Kernels = KernelList<Map<float>, Map<int32_t>, Map<int64_t>, Map<bool>, Finish<float>, Cast,
                           CopyStrided, Fill, Gather, Im2col, Depthwise, Col2im, Pool, Resize,
                           Reduce, Softmax, LayerNorm, RnnStep>;

// Whether each of a kernel's items takes a team of threads, and not just one.
template <class Kernel>
concept TakesTeams = requires(Kernel kernel) { kernel.lines; };

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_KERNELS_H_
