// libskiff_cuda.so's calls to CUDA and cuBLAS.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>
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
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, CUDART_VERSION, cudaEnableDefault);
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

// A card that is open. It is never destroyed: cuBLAS may shut down before a program's last model.
struct Card {
  int index;
  CardTraits traits;
  // All queues share one handle, which is made on first use, since that is slow.
  std::mutex blas_mutex;
  cublasHandle_t blas = nullptr;
};

bool Early(const Card& card) {
  static const bool off = getenv("SKIFF_X_NO_EARLY") != nullptr;
  return card.traits.starts_kernels_early() && !off;
}

// It is made node by node. A capture would make calls such as cudaDeviceSynchronize fail meanwhile,
// on any thread of the host program.
class Graph final : public GpuGraph {
 public:
  explicit Graph(const Card& card) : card_(card) {}
  ~Graph() override {
    const UsingCard using_card(card_.index);
    if (executable_ != nullptr) Failure(cudaGraphExecDestroy(executable_));
  }

  const char* Make(std::span<const KernelLaunch> launches) {
    cudaGraph_t graph = nullptr;
    SKIFF_RETURN_IF_FAILED(cudaGraphCreate(&graph, 0));
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
    cudaGraphEdgeData edge{};
    if (Early(card_)) {
      edge.from_port = cudaGraphKernelNodePortProgrammatic;
      edge.type = cudaGraphDependencyTypeProgrammatic;
    }
    cudaGraphNode_t last = nullptr;
    for (KernelLaunch launch : launches) {
      const Grid grid = GridOf(launch, card_.traits);
      void* arguments[] = {const_cast<void*>(launch.parameters), &launch.count};
      const cudaKernelNodeParams parameters{.func = const_cast<void*>(grid.function),
                                            .gridDim = grid.blocks,
                                            .blockDim = grid.threads,
                                            .sharedMemBytes = grid.shared_bytes,
                                            .kernelParams = arguments};
      cudaGraphNode_t node = nullptr;
      SKIFF_RETURN_IF_FAILED(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
      if (last != nullptr) {
        SKIFF_RETURN_IF_FAILED(cudaGraphAddDependencies(graph, &last, &node, &edge, 1));
      }
      last = node;
    }
    return Failure(cudaGraphInstantiate(&executable_, graph));
  }

  cudaGraphExec_t executable() const { return executable_; }

 private:
  const Card& card_;
  cudaGraphExec_t executable_ = nullptr;
};

class Queue final : public GpuQueue {
 public:
  explicit Queue(Card& card) : card_(card) {}
  ~Queue() override {
    const UsingCard using_card(card_.index);
    if (stream_ != nullptr) Failure(cudaStreamDestroy(stream_));
  }

  const char* Open() {
    const UsingCard using_card(card_.index);
    return Failure(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }

  const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) override {
    const UsingCard using_card(card_.index);
    const cudaMemcpyKind direction = kind == CopyKind::kToDevice ? cudaMemcpyHostToDevice
                                     : kind == CopyKind::kToHost ? cudaMemcpyDeviceToHost
                                                                 : cudaMemcpyDeviceToDevice;
    return Failure(cudaMemcpyAsync(to, from, bytes, direction, stream_));
  }

  const char* Launch(std::span<const KernelLaunch> launches) override {
    const UsingCard using_card(card_.index);
    cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    for (KernelLaunch launch : launches) {
      const Grid grid = GridOf(launch, card_.traits);
      const cudaLaunchConfig_t config{.gridDim = grid.blocks,
                                      .blockDim = grid.threads,
                                      .dynamicSmemBytes = grid.shared_bytes,
                                      .stream = stream_,
                                      .attrs = &early,
                                      .numAttrs = Early(card_) ? 1U : 0U};
      void* arguments[] = {const_cast<void*>(launch.parameters), &launch.count};
      SKIFF_RETURN_IF_FAILED(cudaLaunchKernelExC(&config, grid.function, arguments));
    }
    return nullptr;
  }

  const char* NewGraph(std::span<const KernelLaunch> launches, GpuGraph*& graph) override {
    const UsingCard using_card(card_.index);
    auto fresh = std::make_unique<Graph>(card_);
    const char* failure = fresh->Make(launches);
    if (failure == nullptr) graph = fresh.release();
    return failure;
  }

  const char* Launch(const GpuGraph& graph) override {
    const UsingCard using_card(card_.index);
    return Failure(cudaGraphLaunch(static_cast<const Graph&>(graph).executable(), stream_));
  }

  const char* Multiply(const BlasProduct& p) override {
    const UsingCard using_card(card_.index);
    const std::scoped_lock lock(card_.blas_mutex);
    cublasHandle_t& blas = card_.blas;
    if (blas == nullptr) SKIFF_RETURN_IF_FAILED(cublasCreate(&blas));
    // To set the stream forgets the workspace.
    SKIFF_RETURN_IF_FAILED(cublasSetStream(blas, stream_));
    SKIFF_RETURN_IF_FAILED(cublasSetWorkspace(blas, p.workspace, BlasProduct::kWorkspaceBytes));
    SKIFF_RETURN_IF_FAILED(
        cublasSetMathMode(blas, p.allow_tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH));
    const auto operation = [](const BlasProduct::Operand& operand) {
      return operand.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    };
    const float one = 1;
    const float zero = 0;
    if (p.batch == 1) {
      return Failure(cublasSgemm_64(blas, operation(p.a), operation(p.b), p.m, p.n, p.k, &one,
                                    p.a.data, p.a.leading_dimension, p.b.data,
                                    p.b.leading_dimension, &zero, p.c, p.c_leading_dimension));
    }
    return Failure(cublasSgemmStridedBatched_64(
        blas, operation(p.a), operation(p.b), p.m, p.n, p.k, &one, p.a.data, p.a.leading_dimension,
        p.a.batch_stride, p.b.data, p.b.leading_dimension, p.b.batch_stride, &zero, p.c,
        p.c_leading_dimension, p.c_batch_stride, p.batch));
  }

  const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) override {
    const UsingCard using_card(card_.index);
    SKIFF_RETURN_IF_FAILED(using_card.error());
    queue_work(closure, stream_);
    return nullptr;
  }

  const char* Wait() override {
    const UsingCard using_card(card_.index);
    return Failure(cudaStreamSynchronize(stream_));
  }

 private:
  Card& card_;
  cudaStream_t stream_ = nullptr;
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
    CardTraits traits{.multiprocessors = properties.multiProcessorCount};
    // On a card that the library has no code for, kernels would fail only when they run.
    if (const char* failure = Failure(FindArchitecture(traits.architecture))) {
      return Keep(std::string(properties.name) + " (sm_" +
                  std::to_string(10 * properties.major + properties.minor) +
                  ") cannot run Skiff's kernels: " + failure);
    }
    SKIFF_RETURN_IF_FAILED(PrepareProducts());
    const std::scoped_lock lock(mutex_);
    Card& card = cards_[index];
    card.index = index;
    card.traits = traits;
    name = strdup(properties.name);
    return name != nullptr ? nullptr : "out of memory";
  }

  const char* NewQueue(int card, GpuQueue*& queue) override {
    const std::scoped_lock lock(mutex_);
    auto fresh = std::make_unique<Queue>(cards_[card]);
    const char* failure = fresh->Open();
    if (failure == nullptr) queue = fresh.release();
    return failure;
  }

  const char* Allocate(int card, MemoryKind kind, size_t bytes, void*& memory) override {
    const UsingCard using_card(card);
    return Failure(kind == MemoryKind::kPinned ? cudaMallocHost(&memory, bytes)
                                               : cudaMalloc(&memory, bytes));
  }

  void Free(int card, MemoryKind kind, void* memory) override {
    const UsingCard using_card(card);
    Failure(kind == MemoryKind::kPinned ? cudaFreeHost(memory) : cudaFree(memory));
  }

 private:
  std::mutex mutex_;
  std::map<int, Card> cards_;
};

}  // namespace
}  // namespace skiff::cuda

extern "C" [[gnu::visibility("default")]] skiff::GpuDriver* SkiffCudaDriver(const char* version) {
  static auto* const driver = new skiff::cuda::Driver();
  return std::strcmp(version, SKIFF_VERSION) == 0 ? driver : nullptr;
}
