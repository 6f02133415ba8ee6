// Memory for large tensors. The C library would keep what each thread has freed for that thread
// alone, so that a program's memory grew with the number of its threads that had run a model.
#ifndef SKIFF_CORE_TENSOR_LARGE_BLOCKS_H_
#define SKIFF_CORE_TENSOR_LARGE_BLOCKS_H_

#include <cstdint>
#include <memory>

namespace skiff {

inline constexpr int64_t kLeastLargeBlock = 1 << 20;
// Of blocks that have been freed, the latest are kept for any thread, since new pages cost faults.
inline constexpr int64_t kMostIdleBlockBytes = 32 << 20;

// Page-aligned and uninitialised, or null if the system refuses. Thread-safe.
std::shared_ptr<void> AllocateLargeBlock(int64_t bytes);

// Gives all the idle blocks, and the free pages of the C library's heap, back to the system.
void ReleaseIdleHostMemory();

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_LARGE_BLOCKS_H_
