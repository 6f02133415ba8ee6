// The instructions that only a card has. Before sm_80 a copy is done at once, and
// there is no TF32.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_INSTRUCTIONS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_INSTRUCTIONS_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// Every kernel calls this before it touches memory. The next kernel's blocks can
// then be made ready while this one runs, which hides most of the gap between two small kernels.
__device__ inline void AwaitKernelAhead() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// That of the block, whose size its launch gives.
__device__ inline float* SharedMemory() {
  extern __shared__ __align__(16) float memory[];
  return memory;
}

__device__ inline uint32_t SharedAddress(const float* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// Starts to fill kCount aligned floats of shared memory, with `count` from the card's memory and
// then zeros.
template <int kCount>
__device__ void StartCopy(float* to, const float* from, int count) {
#if __CUDA_ARCH__ >= 800
  if constexpr (kCount == kQuad) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(SharedAddress(to)),
                 "l"(from), "r"(4 * count));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(SharedAddress(to)), "l"(from),
                 "r"(4 * count));
  }
#else
  Lanes<kCount> values;
  for (int i = 0; i < kCount; ++i) values.of[i] = i < count ? from[i] : 0;
  values.Store(to);
#endif
}

// Makes a group of the copies that the thread has started since the last one.
__device__ inline void EndGroupOfCopies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of the thread's groups but the latest kGroups.
template <int kGroups>
__device__ void AwaitCopiesBut() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(kGroups) : "memory");
#endif
}

// Loads four blocks of 8 rows by 4 floats, for a warp. Lane i names row i % 8 of block i / 8, and
// gets column i % 4 of row i / 4 of each block.
__device__ inline void LoadBlocks(const float* row, float (&blocks)[4]) {
  uint32_t bits[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(bits[0]), "=r"(bits[1]), "=r"(bits[2]), "=r"(bits[3])
               : "r"(SharedAddress(row)));
  for (int i = 0; i < 4; ++i) blocks[i] = __uint_as_float(bits[i]);
}

// Tensor cores truncate to TF32, which would shrink every layer's results a little. This adds about
// half of the last bit that they keep. It is one instruction where true rounding takes three, and
// leaves NaN, the infinities and all TF32 numbers as they are.
__device__ inline uint32_t AsTf32(float value) {
  return __float_as_uint(value * (1 + 0.72F * 0x1p-11F));
}

// A warp's 16 x 8 sums gain the product of 16 x 8 by 8 x 8.
__device__ inline void MultiplyTf32(const uint32_t (&left)[4], uint32_t right0, uint32_t right1,
                                    float& top0, float& top1, float& bottom0, float& bottom1) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(top0), "+f"(top1), "+f"(bottom0), "+f"(bottom1)
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right0), "r"(right1));
#endif
}

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_INSTRUCTIONS_H_
