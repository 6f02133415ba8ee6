#include "core/backends/cuda/driver/grids.h"

#include <algorithm>

#include "core/backends/cuda/device/kernels.h"

namespace skiff::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kMostTeamSize = 512;
constexpr int kThreadsPerBlock = 128;
constexpr int64_t kMostBlocks = 1 << 24;

struct Warp {
  __device__ int lane() const { return threadIdx.x % kWarp; }
  __device__ int size() const { return kWarp; }

  template <class T>
  __device__ T Combine(T value, const Combiner<T>& how) const {
    for (int distance = kWarp / 2; distance > 0; distance /= 2) {
      value = how(value, __shfl_xor_sync(~0U, value, distance));
    }
    return value;
  }

  __device__ static int64_t first_line() {
    return (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  }
  __device__ static int64_t teams() { return int64_t{gridDim.x} * blockDim.x / kWarp; }
};

// The threads of a block, which is whole warps.
struct Block {
  __device__ int lane() const { return threadIdx.x; }
  __device__ int size() const { return blockDim.x; }

  template <class T>
  __device__ T Combine(T value, const Combiner<T>& how) const {
    __shared__ T of_warps[kMostTeamSize / kWarp];
    value = Warp().Combine(value, how);
    if (Warp().lane() == 0) of_warps[lane() / kWarp] = value;
    __syncthreads();
    value = Warp().lane() < size() / kWarp ? of_warps[Warp().lane()] : how.neutral();
    __syncthreads();
    return Warp().Combine(value, how);
  }

  __device__ static int64_t first_line() { return blockIdx.x; }
  __device__ static int64_t teams() { return gridDim.x; }
};

template <class Kernel>
__global__ void __launch_bounds__(kThreadsPerBlock)
    RunItems(const __grid_constant__ Kernel kernel, int64_t count) {
  const int64_t step = int64_t{gridDim.x} * blockDim.x;
#pragma unroll 1
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) kernel(i);
}

template <class Kernel, class Team>
__global__ void __launch_bounds__(kMostTeamSize)
    RunTeams(const __grid_constant__ Kernel kernel, int64_t count) {
#pragma unroll 1
  for (int64_t line = Team::first_line(); line < count; line += Team::teams()) kernel(line, Team());
}

template <class Kernel>
Grid Spread(void (*function)(Kernel, int64_t), int64_t count, int items_per_block, int threads) {
  const int64_t blocks = std::min((count - 1) / items_per_block + 1, kMostBlocks);
  return {reinterpret_cast<const void*>(function), static_cast<unsigned>(blocks),
          static_cast<unsigned>(threads)};
}

// A team's size depends on the line alone, so that its sums do not depend on the batch.
template <class Kernel>
Grid GridOfTeams(const Kernel& kernel, int64_t count) {
  constexpr int kElementsPerThread = 16;
  const auto warps = static_cast<int>(std::min<int64_t>(
      (kernel.lines.length - 1) / (kElementsPerThread * kWarp) + 1, kMostTeamSize / kWarp));
  return warps <= 1
             ? Spread(RunTeams<Kernel, Warp>, count, kThreadsPerBlock / kWarp, kThreadsPerBlock)
             : Spread(RunTeams<Kernel, Block>, count, 1, warps * kWarp);
}

}  // namespace

Grid GridOf(const KernelLaunch& launch) {
  Grid grid{};
  Kernels::Visit(launch.kernel, launch.parameters, [&]<class Kernel>(const Kernel& kernel) {
    if constexpr (TakesTeams<Kernel>) {
      grid = GridOfTeams(kernel, launch.count);
    } else {
      grid = Spread(RunItems<Kernel>, launch.count, kThreadsPerBlock, kThreadsPerBlock);
    }
  });
  return grid;
}

cudaError_t CheckKernelsCanRun() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, RunItems<Fill>);
}

}  // namespace skiff::cuda
