// All that Skiff asks of a GPU. libskiff_cuda.so implements it, and the tests do so on the host.
// Only plain data crosses. A function returns null, or a message that lasts until the thread's next
// call.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_GPU_DRIVER_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_GPU_DRIVER_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace skiff {

// The arguments of cuBLAS's strided, batched GEMM, with alpha = 1 and beta = 0. Column-major.
struct BlasProduct {
  // The sums are always float32. With kFloat16 the operands are that, and otherwise float32.
  enum Arithmetic { kFloat32, kTf32, kFloat16 };

  struct Operand {
    const void* data;
    bool transposed;
    int64_t leading_dimension;
    int64_t batch_stride;
  };

  // Hopper's kernels want this much.
  static constexpr int64_t kWorkspaceBytes = 32 << 20;

  int64_t m;
  int64_t n;
  int64_t k;
  Operand a;
  Operand b;
  float* c;
  int64_t c_leading_dimension;
  int64_t c_batch_stride = 0;
  int64_t batch = 1;
  Arithmetic arithmetic;
  // On the card, and no other queue's. Without it, cuBLAS would allocate within a graph.
  void* workspace = nullptr;
};

// A run of kernel number `kernel`, of core/backends/cuda/device/kernels.h, on items [0, count).
struct KernelLaunch {
  // Instead of a kernel: the parameters are a BlasProduct.
  static constexpr int kBlas = -1;

  int kernel;
  const void* parameters;
  // Above zero.
  int64_t count;
};

// Launches that follow one another, and take one call to queue. It may go while it is still queued.
class GpuGraph {
 public:
  virtual ~GpuGraph() = default;
};

enum class CopyKind { kToDevice, kToHost, kOnDevice };

// Work that a GPU does in order, some time after it is asked for. One thread uses it at a time.
class GpuQueue {
 public:
  virtual ~GpuQueue() = default;

  // The host's side of a copy is pinned memory.
  virtual const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) = 0;
  virtual const char* Launch(std::span<const KernelLaunch> launches) = 0;
  // Queues nothing. The graph has copies of the parameters, and is for this queue alone. The queue
  // has launched the same before, so that nothing is still to be loaded or set up.
  virtual const char* NewGraph(std::span<const KernelLaunch> launches, GpuGraph*& graph) = 0;
  virtual const char* Launch(const GpuGraph& graph) = 0;
  // Calls `queue_work` before it returns, with the card current and with the cudaStream_t.
  virtual const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) = 0;
  virtual const char* Wait() = 0;
};

enum class MemoryKind { kDevice, kPinned };

// Thread-safe, and never destroyed.
class GpuDriver {
 public:
  // Checks that the card exists and can run the kernels. Sets its name, which is never freed.
  virtual const char* Open(int card, const char*& name) = 0;
  // These three are for a card that is open.
  virtual const char* NewQueue(int card, GpuQueue*& queue) = 0;
  virtual const char* Allocate(int card, MemoryKind kind, size_t bytes, void*& memory) = 0;
  // No work that uses the memory may still be queued.
  virtual void Free(int card, MemoryKind kind, void* memory) = 0;

 protected:
  ~GpuDriver() = default;
};

// The one symbol of libskiff_cuda.so. It gives null unless `version` is its own.
using GpuDriverEntry = GpuDriver*(const char* version);
inline constexpr const char* kGpuDriverEntryName = "SkiffCudaDriver";

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_GPU_DRIVER_H_
