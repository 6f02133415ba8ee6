// libskiff_cuda.so's calls to CUDA and cuBLAS.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "core/backends/cuda/driver/grids.h"

namespace skiff::cuda {
namespace {

const char* Keep(std::string message) {
  thread_local std::string kept;
  kept = std::move(message);
  return kept.c_str();
}

const char* Failure(cudaError_t error) {
  if (error == cudaSuccess) return nullptr;
  cudaGetLastError();  // Or a later call would report it again.
  return cudaGetErrorString(error);
}

const char* Failure(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS
             ? nullptr
             : Keep(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

#define SKIFF_RETURN_IF_FAILED(call) \
  if (const char* failure = Failure(call)) return failure

template <class Function>
Function DriverFunction(const char* name) {
  // The toolkit's own version would be refused by a driver for an earlier minor one.
  constexpr int kAnyDriver = CUDART_VERSION / 1000 * 1000;
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, kAnyDriver, cudaEnableDefault);
  return reinterpret_cast<Function>(function);
}

// Makes a card the thread's current one, and then puts back the host program's context, or its lack
// of one. To put back a device instead would make a context on card 0 for a thread that had none.
class UsingCard {
 public:
  explicit UsingCard(int card) {
    static const auto get = DriverFunction<decltype(&cuCtxGetCurrent)>("cuCtxGetCurrent");
    if (get != nullptr) get(&before_);
    error_ = cudaSetDevice(card);
  }
  ~UsingCard() {
    static const auto set = DriverFunction<decltype(&cuCtxSetCurrent)>("cuCtxSetCurrent");
    if (set != nullptr) set(before_);
  }

  cudaError_t error() const { return error_; }

 private:
  CUcontext before_ = nullptr;
  cudaError_t error_;
};

// To allocate or to free may wait for the whole card, which must not happen during a capture.
std::shared_mutex& CaptureMutex() {
  static auto* const mutex = new std::shared_mutex();
  return *mutex;
}

// cuBLAS may shut down before a program's global models go, so their handles are then left alone.
std::atomic<bool> is_exiting = false;

class Graph final : public GpuGraph {
 public:
  Graph(int card, cudaGraphExec_t executable) : card_(card), executable_(executable) {}
  ~Graph() override {
    const UsingCard card(card_);
    Failure(cudaGraphExecDestroy(executable_));
  }

  cudaGraphExec_t executable() const { return executable_; }

 private:
  int card_;
  cudaGraphExec_t executable_;
};

class Queue final : public GpuQueue {
 public:
  explicit Queue(int card) : card_(card) {}
  ~Queue() override {
    const UsingCard card(card_);
    const std::shared_lock no_capture(CaptureMutex());
    if (blas_ != nullptr && !is_exiting) cublasDestroy(blas_);
    if (stream_ != nullptr) Failure(cudaStreamDestroy(stream_));
  }

  const char* Open() {
    const UsingCard card(card_);
    const std::shared_lock no_capture(CaptureMutex());
    SKIFF_RETURN_IF_FAILED(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    SKIFF_RETURN_IF_FAILED(cublasCreate(&blas_));
    // This runs before all that was registered earlier, cuBLAS's own shutdown among it.
    [[maybe_unused]] static const int registered = std::atexit([] { is_exiting = true; });
    return Failure(cublasSetStream(blas_, stream_));
  }

  const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) override {
    const UsingCard card(card_);
    const cudaMemcpyKind direction = kind == CopyKind::kToDevice ? cudaMemcpyHostToDevice
                                     : kind == CopyKind::kToHost ? cudaMemcpyDeviceToHost
                                                                 : cudaMemcpyDeviceToDevice;
    return Failure(cudaMemcpyAsync(to, from, bytes, direction, stream_));
  }

  const char* Launch(std::span<const KernelLaunch> launches) override {
    const UsingCard card(card_);
    for (const KernelLaunch& launch : launches) {
      const char* failure = launch.kernel == KernelLaunch::kBlas
                                ? Multiply(*static_cast<const BlasProduct*>(launch.parameters))
                                : Start(launch);
      if (failure != nullptr) return failure;
    }
    return nullptr;
  }

  // The stream does not block the default one, and the capture is this thread's alone. So of all
  // that other threads may do meanwhile, only to wait for the whole card is an error.
  const char* NewGraph(std::span<const KernelLaunch> launches, GpuGraph*& graph) override {
    const UsingCard card(card_);
    std::unique_lock capturing(CaptureMutex());
    SKIFF_RETURN_IF_FAILED(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    const char* failure = Launch(launches);
    // A capture must be ended even if it has failed.
    cudaGraph_t captured = nullptr;
    const cudaError_t ending = cudaStreamEndCapture(stream_, &captured);
    capturing.unlock();
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(captured,
                                                                         cudaGraphDestroy);
    SKIFF_RETURN_IF_FAILED(ending);
    if (failure != nullptr) return failure;
    cudaGraphExec_t executable = nullptr;
    SKIFF_RETURN_IF_FAILED(cudaGraphInstantiate(&executable, captured));
    graph = new Graph(card_, executable);
    return nullptr;
  }

  const char* Launch(const GpuGraph& graph) override {
    const UsingCard card(card_);
    return Failure(cudaGraphLaunch(static_cast<const Graph&>(graph).executable(), stream_));
  }

  const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) override {
    const UsingCard card(card_);
    SKIFF_RETURN_IF_FAILED(card.error());
    queue_work(closure, stream_);
    return nullptr;
  }

  const char* Wait() override {
    const UsingCard card(card_);
    return Failure(cudaStreamSynchronize(stream_));
  }

 private:
  const char* Start(KernelLaunch launch) {
    const Grid grid = GridOf(launch);
    void* arguments[] = {const_cast<void*>(launch.parameters), &launch.count};
    return Failure(
        cudaLaunchKernel(grid.function, grid.blocks, grid.threads, arguments, 0, stream_));
  }

  const char* Multiply(const BlasProduct& p) {
    if (p.workspace != workspace_) {
      SKIFF_RETURN_IF_FAILED(cublasSetWorkspace(blas_, p.workspace, BlasProduct::kWorkspaceBytes));
      workspace_ = p.workspace;
    }
    const auto operation = [](const BlasProduct::Operand& operand) {
      return operand.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    };
    const cudaDataType type = p.arithmetic == BlasProduct::kFloat16 ? CUDA_R_16F : CUDA_R_32F;
    const cublasComputeType_t sums =
        p.arithmetic == BlasProduct::kTf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
    // These are on the host, so a graph keeps their values.
    const float one = 1;
    const float zero = 0;
    if (p.batch == 1) {
      return Failure(cublasGemmEx_64(blas_, operation(p.a), operation(p.b), p.m, p.n, p.k, &one,
                                     p.a.data, type, p.a.leading_dimension, p.b.data, type,
                                     p.b.leading_dimension, &zero, p.c, CUDA_R_32F,
                                     p.c_leading_dimension, sums, CUBLAS_GEMM_DEFAULT));
    }
    return Failure(cublasGemmStridedBatchedEx_64(
        blas_, operation(p.a), operation(p.b), p.m, p.n, p.k, &one, p.a.data, type,
        p.a.leading_dimension, p.a.batch_stride, p.b.data, type, p.b.leading_dimension,
        p.b.batch_stride, &zero, p.c, CUDA_R_32F, p.c_leading_dimension, p.c_batch_stride, p.batch,
        sums, CUBLAS_GEMM_DEFAULT));
  }

  int card_;
  cudaStream_t stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  void* workspace_ = nullptr;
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
  SKIFF_RETURN_IF_FAILED(cudaGetDeviceCount(&cards));
  if (card >= 0 && card < cards) return nullptr;
  return Keep("the last of this machine's GPUs is cuda:" + std::to_string(cards - 1));
}

class Driver final : public GpuDriver {
 public:
  const char* Open(int index, const char*& name) override {
    if (const char* failure = CheckCardExists(index)) return failure;
    const UsingCard using_card(index);
    SKIFF_RETURN_IF_FAILED(using_card.error());
    cudaDeviceProp properties{};
    SKIFF_RETURN_IF_FAILED(cudaGetDeviceProperties(&properties, index));
    // On a card that the library has no code for, kernels would fail only when they run.
    if (const char* failure = Failure(CheckKernelsCanRun())) {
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

  const char* Allocate(int card, MemoryKind kind, size_t bytes, void*& memory) override {
    const UsingCard using_card(card);
    const std::shared_lock no_capture(CaptureMutex());
    return Failure(kind == MemoryKind::kPinned ? cudaMallocHost(&memory, bytes)
                                               : cudaMalloc(&memory, bytes));
  }

  void Free(int card, MemoryKind kind, void* memory) override {
    const UsingCard using_card(card);
    const std::shared_lock no_capture(CaptureMutex());
    Failure(kind == MemoryKind::kPinned ? cudaFreeHost(memory) : cudaFree(memory));
  }
};

}  // namespace
}  // namespace skiff::cuda

extern "C" [[gnu::visibility("default")]] skiff::GpuDriver* SkiffCudaDriver(const char* version) {
  static auto* const driver = new skiff::cuda::Driver();
  return std::strcmp(version, SKIFF_VERSION) == 0 ? driver : nullptr;
}
