// Runs code that is written for one block of a card's threads, on the host. It stands in for CUDA's
// keywords and for driver/instructions.h, by the definitions in the PTX manual.
#ifndef SKIFF_TESTS_CUDA_EMULATED_BLOCK_H_
#define SKIFF_TESTS_CUDA_EMULATED_BLOCK_H_

#include <cstdint>
#include <functional>

#include "core/backends/cuda/device/walk.h"

// NOLINTBEGIN: the names are CUDA's.
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_INSTRUCTIONS_H_
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)

namespace skiff::cuda {

struct Position {
  unsigned x;
};
extern Position threadIdx;
extern Position blockIdx;

void __syncthreads();
// NOLINTEND

// Threads take turns, and each goes as far ahead as barriers let it. A copy lands only when it is
// waited for, and shared memory is NaN until then.
void RunBlock(unsigned block, int threads, int shared_bytes, const std::function<void()>& thread);

inline void AwaitKernelAhead() {}
float* SharedMemory();

void StartCopyOf(int floats, float* to, const float* from, int count);
template <int kCount>
void StartCopy(float* to, const float* from, int count) {
  StartCopyOf(kCount, to, from, count);
}
void EndGroupOfCopies();
void AwaitAllCopiesBut(int groups);
template <int kGroups>
void AwaitCopiesBut() {
  AwaitAllCopiesBut(kGroups);
}

void LoadBlocks(const float* row, float (&blocks)[4]);
uint32_t AsTf32(float value);
void MultiplyTf32(const uint32_t (&left)[4], uint32_t right0, uint32_t right1, float& top0,
                  float& top1, float& bottom0, float& bottom1);

}  // namespace skiff::cuda

#endif  // SKIFF_TESTS_CUDA_EMULATED_BLOCK_H_
