// libskiff_cuda.so: the kernels as GPU code, and the calls to CUDA and cuBLAS.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

#include "core/backends/cuda/device/kernels.h"
#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kMostTeamSize = 512;
constexpr int kThreadsPerBlock = 256;
constexpr int64_t kMostBlocks = 1 << 20;

// The threads of a block, which is whole warps.
struct Block {
  __device__ int lane() const { return threadIdx.x; }
  __device__ int size() const { return blockDim.x; }

  __device__ float Combine(float value, const Combiner& how) const {
    __shared__ float of_warps[kMostTeamSize / kWarp];
    for (int distance = kWarp / 2; distance > 0; distance /= 2) {
      value = how(value, __shfl_xor_sync(~0U, value, distance));
    }
    if (lane() % kWarp == 0) of_warps[lane() / kWarp] = value;
    __syncthreads();
    value = of_warps[0];
    for (int warp = 1; warp < size() / kWarp; ++warp) value = how(value, of_warps[warp]);
    __syncthreads();
    return value;
  }
};

template <class Kernel>
__global__ void __launch_bounds__(kThreadsPerBlock)
    RunItems(const __grid_constant__ Kernel kernel, int64_t count) {
  const int64_t step = int64_t{gridDim.x} * blockDim.x;
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) kernel(i);
}

template <class Kernel>
__global__ void __launch_bounds__(kMostTeamSize)
    RunTeams(const __grid_constant__ Kernel kernel, int64_t count) {
  for (int64_t line = blockIdx.x; line < count; line += gridDim.x) kernel(line, Block());
}

const char* Keep(std::string message) {
  thread_local std::string kept;
  kept = std::move(message);
  return kept.c_str();
}

const char* Failure(cudaError_t error) {
  if (error == cudaSuccess) return nullptr;
  cudaGetLastError();  // Or the next launch would report it again.
  return cudaGetErrorString(error);
}

const char* Failure(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS
             ? nullptr
             : Keep(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

template <class Function>
Function DriverFunction(const char* name) {
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, CUDART_VERSION, cudaEnableDefault);
  return reinterpret_cast<Function>(function);
}

// Makes a card the thread's current one, and then puts back the host program's context. To put back
// a device instead would make a context on card 0 for a thread that had none.
class UsingCard {
 public:
  explicit UsingCard(int card) {
    static const auto get = DriverFunction<decltype(&cuCtxGetCurrent)>("cuCtxGetCurrent");
    if (get != nullptr) get(&before_);
    failure_ = Failure(cudaSetDevice(card));
  }
  ~UsingCard() {
    static const auto set = DriverFunction<decltype(&cuCtxSetCurrent)>("cuCtxSetCurrent");
    if (set != nullptr && before_ != nullptr) set(before_);
  }

  const char* failure() const { return failure_; }

 private:
  CUcontext before_ = nullptr;
  const char* failure_;
};

class Queue : public GpuQueue {
 public:
  explicit Queue(int card) : card_(card) {}
  ~Queue() override {
    const UsingCard card(card_);
    if (blas_ != nullptr) cublasDestroy(blas_);
    if (stream_ != nullptr) cudaStreamDestroy(stream_);
  }

  const char* Open() {
    const UsingCard card(card_);
    if (const char* failure = Failure(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)))
      return failure;
    if (const char* failure = Failure(cublasCreate(&blas_))) return failure;
    return Failure(cublasSetStream(blas_, stream_));
  }

  const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) override {
    const UsingCard card(card_);
    const cudaMemcpyKind direction = kind == CopyKind::kToDevice ? cudaMemcpyHostToDevice
                                     : kind == CopyKind::kToHost ? cudaMemcpyDeviceToHost
                                                                 : cudaMemcpyDeviceToDevice;
    return Failure(cudaMemcpyAsync(to, from, bytes, direction, stream_));
  }

  const char* Launch(int number, const void* parameters, int64_t count) override {
    const UsingCard card(card_);
    Kernels::Visit(number, parameters, [&](const auto& kernel) { Start(kernel, count); });
    return Failure(cudaGetLastError());
  }

  const char* Multiply(const BlasProduct& p) override {
    const UsingCard card(card_);
    const auto operation = [](const BlasProduct::Operand& operand) {
      return operand.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    };
    const float one = 1;
    const float zero = 0;
    cublasSetMathMode(blas_, p.allow_tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
    if (p.batch == 1) {
      return Failure(cublasSgemm_64(blas_, operation(p.a), operation(p.b), p.m, p.n, p.k, &one,
                                    p.a.data, p.a.leading_dimension, p.b.data,
                                    p.b.leading_dimension, &zero, p.c, p.c_leading_dimension));
    }
    return Failure(cublasSgemmStridedBatched_64(
        blas_, operation(p.a), operation(p.b), p.m, p.n, p.k, &one, p.a.data, p.a.leading_dimension,
        p.a.batch_stride, p.b.data, p.b.leading_dimension, p.b.batch_stride, &zero, p.c,
        p.c_leading_dimension, p.c_batch_stride, p.batch));
  }

  const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) override {
    const UsingCard card(card_);
    if (card.failure() == nullptr) queue_work(closure, stream_);
    return card.failure();
  }

  const char* Wait() override {
    const UsingCard card(card_);
    return Failure(cudaStreamSynchronize(stream_));
  }

  template <class Kernel>
  void Start(const Kernel& kernel, int64_t count) {
    if constexpr (TakesTeams<Kernel>) {
      // Each thread takes about four elements of a line.
      const int64_t warps =
          std::clamp<int64_t>(kernel.lines.length / (4 * kWarp), 1, kMostTeamSize / kWarp);
      RunTeams<<<std::min(count, kMostBlocks), warps * kWarp, 0, stream_>>>(kernel, count);
    } else {
      const int64_t blocks = (count + kThreadsPerBlock - 1) / kThreadsPerBlock;
      RunItems<<<std::min(blocks, kMostBlocks), kThreadsPerBlock, 0, stream_>>>(kernel, count);
    }
  }

 private:
  int card_;
  cudaStream_t stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
};

const char* CheckCardExists(int card) {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "no NVIDIA driver is installed";
  if (version / 1000 < CUDART_VERSION / 1000) {
    return Keep("the NVIDIA driver is for CUDA " + std::to_string(version / 1000) +
                ", and Skiff needs one for CUDA " + std::to_string(CUDART_VERSION / 1000));
  }
  int cards = 0;
  if (const char* failure = Failure(cudaGetDeviceCount(&cards))) return failure;
  if (card >= 0 && card < cards) return nullptr;
  return Keep("the last of this machine's GPUs is cuda:" + std::to_string(cards - 1));
}

class Driver final : public GpuDriver {
 public:
  const char* Open(int index, const char*& name) override {
    if (const char* failure = CheckCardExists(index)) return failure;
    const UsingCard card(index);
    if (card.failure() != nullptr) return card.failure();
    cudaDeviceProp properties{};
    if (const char* failure = Failure(cudaGetDeviceProperties(&properties, index))) return failure;
    // On a card that the library has no code for, kernels would fail only when they run.
    cudaFuncAttributes attributes{};
    if (const char* failure = Failure(cudaFuncGetAttributes(&attributes, RunItems<Fill>))) {
      return Keep(std::string(properties.name) + " (sm_" +
                  std::to_string(10 * properties.major + properties.minor) +
                  ") cannot run Skiff's kernels: " + failure);
    }
    name = strdup(properties.name);
    return name != nullptr ? nullptr : "out of memory";
  }

  const char* NewQueue(int card, GpuQueue*& queue) override {
    auto fresh = std::make_unique<Queue>(card);
    const char* failure = fresh->Open();
    if (failure == nullptr) queue = fresh.release();
    return failure;
  }

  const char* Allocate(int index, MemoryKind kind, size_t bytes, void*& memory) override {
    const UsingCard card(index);
    return Failure(kind == MemoryKind::kPinned ? cudaMallocHost(&memory, bytes)
                                               : cudaMalloc(&memory, bytes));
  }

  void Free(int index, MemoryKind kind, void* memory) override {
    const UsingCard card(index);
    Failure(cudaDeviceSynchronize());
    Failure(kind == MemoryKind::kPinned ? cudaFreeHost(memory) : cudaFree(memory));
  }
};

}  // namespace
}  // namespace skiff::cuda

extern "C" [[gnu::visibility("default")]] skiff::GpuDriver* SkiffCudaDriver(const char* version) {
  static auto* const driver = new skiff::cuda::Driver();
  return std::strcmp(version, SKIFF_VERSION) == 0 ? driver : nullptr;
}
