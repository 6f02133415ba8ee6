#include "tests/cuda/host_driver.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <typeinfo>
#include <utility>
#include <vector>

#include "core/backends/cuda/cuda_backend.h"
#include "core/backends/cuda/device/kernels.h"
#include "core/base/arithmetic.h"
#include "gtest/gtest.h"
#include "tests/cuda/host_kernels.h"

namespace skiff::testing {
namespace {

// One lock serves all, since the card's memory is open to every thread while any queue runs.
std::mutex mutex;
DriverCounts counts;
Mishap::Kind mishap = Mishap::kNone;

// Their sizes, by their starts.
using Blocks = std::map<std::byte*, int64_t>;

// Whether those bytes are all in one block.
bool Holds(const Blocks& blocks, const void* first, int64_t bytes) {
  auto* begin = static_cast<std::byte*>(const_cast<void*>(first));
  const auto after = blocks.upper_bound(begin);
  if (after == blocks.begin()) return false;
  // `first` may be any word of a kernel's parameters, too far away for a signed distance.
  const auto [start, size] = *std::prev(after);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(begin) - reinterpret_cast<uintptr_t>(start);
  return std::cmp_less_equal(offset, size - bytes);
}

class CardMemory {
 public:
  // While one lives, the memory can be read and written.
  class Access {
   public:
    explicit Access(CardMemory& memory) : base_(memory.base_) {
      mprotect(base_, kReserved, PROT_READ | PROT_WRITE);
    }
    ~Access() { mprotect(base_, kReserved, PROT_NONE); }

   private:
    std::byte* base_;
  };

  // Null if there is no room. The block, and a margin after it, start out as NaN.
  void* Allocate(int64_t bytes) {
    if (counts.live_bytes + bytes > kHostCheckMemory) return nullptr;
    std::byte* block = base_;
    for (const auto& [start, size] : blocks_) {
      if (start - block >= bytes + kMargin) break;
      block = start + size + kMargin;
    }
    const Access access(*this);
    std::memset(block, 0xFF, bytes + kMargin);
    blocks_[block] = bytes;
    counts.live_bytes += bytes;
    return block;
  }

  void Free(void* block) {
    const auto [start, size] = *blocks_.find(static_cast<std::byte*>(block));
    const Access access(*this);
    EXPECT_EQ(std::count(start + size, start + size + kMargin, std::byte{0xFF}), kMargin)
        << "a kernel wrote past a block";
    // Each change of protection takes time for every page that has been touched.
    const auto first = RoundUp(start - base_, kPage);
    if (size > 2 * kPage) madvise(base_ + first, (size / kPage - 1) * kPage, MADV_DONTNEED);
    counts.live_bytes -= size;
    blocks_.erase(start);
  }

  const Blocks& blocks() const { return blocks_; }

 private:
  static constexpr int64_t kReserved = 4 * kHostCheckMemory;
  static constexpr int64_t kMargin = 512;
  // No system's is larger.
  static constexpr int64_t kPage = 64 << 10;

  std::byte* base_ = static_cast<std::byte*>(
      mmap(nullptr, kReserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  Blocks blocks_;
};

struct Work {
  std::function<void()> run;
  // All that may be an address which it uses.
  std::vector<const void*> names;
  const char* kernel = "none";
};

struct Memory {
  CardMemory card;
  Blocks pinned;
  std::set<const std::vector<Work>*> queued;
};

class HostGraph final : public GpuGraph {
 public:
  HostGraph(const GpuQueue& queue, std::vector<Work> work) : queue(queue), work(std::move(work)) {
    ++counts.live_graphs;
  }
  ~HostGraph() override {
    const std::scoped_lock lock(mutex);
    --counts.live_graphs;
  }

  const GpuQueue& queue;
  const std::vector<Work> work;
};

class HostQueue final : public GpuQueue {
 public:
  explicit HostQueue(Memory& memory) : memory_(memory) {
    memory_.queued.insert(&work_);
    counts.live_bytes += kHostCheckQueueBytes;
    ++counts.live_queues;
  }
  ~HostQueue() override {
    const std::scoped_lock lock(mutex);
    EXPECT_TRUE(work_.empty()) << "a stream went with work still queued";
    memory_.queued.erase(&work_);
    counts.live_bytes -= kHostCheckQueueBytes;
    --counts.live_queues;
  }

  const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) override {
    const std::scoped_lock lock(mutex);
    const auto is_on = [&](bool card, const void* first) {
      return Holds(card ? memory_.card.blocks() : memory_.pinned, first, bytes);
    };
    if (!is_on(kind != CopyKind::kToHost, to) || !is_on(kind != CopyKind::kToDevice, from))
      return "a copy's memory is not where its kind says";
    if (kind == CopyKind::kToDevice) counts.uploaded_bytes += static_cast<int64_t>(bytes);
    if (kind == CopyKind::kToHost) counts.downloaded_bytes += static_cast<int64_t>(bytes);
    work_.push_back({[=] { std::memcpy(to, from, bytes); }, {to, from}});
    return nullptr;
  }

  const char* Launch(std::span<const KernelLaunch> launches) override {
    const std::scoped_lock lock(mutex);
    counts.launches += std::ssize(launches);
    for (const KernelLaunch& launch : launches) loaded_.insert(launch.kernel);
    return Append(launches, work_);
  }

  const char* NewGraph(std::span<const KernelLaunch> launches, GpuGraph*& graph) override {
    const std::scoped_lock lock(mutex);
    if (mishap == Mishap::kSpoiltCapture) return "the capture was invalidated";
    for (const KernelLaunch& launch : launches)
      EXPECT_TRUE(loaded_.contains(launch.kernel)) << "a kernel would be loaded during a capture";
    std::vector<Work> work;
    if (const char* failure = Append(launches, work)) return failure;
    graph = new HostGraph(*this, std::move(work));
    return nullptr;
  }

  const char* Launch(const GpuGraph& any) override {
    const std::scoped_lock lock(mutex);
    const auto& graph = static_cast<const HostGraph&>(any);
    if (&graph.queue != this) return "the graph is another queue's";
    ++counts.launches;
    work_.insert(work_.end(), graph.work.begin(), graph.work.end());
    return nullptr;
  }

  // The stream is a list of work, to which a test's plug-in appends.
  const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) override {
    std::vector<std::function<void()>> lent;
    queue_work(closure, &lent);
    const std::scoped_lock lock(mutex);
    for (const auto& run : lent) work_.push_back({run, {}});
    return nullptr;
  }

  const char* Wait() override {
    const std::scoped_lock lock(mutex);
    ++counts.waits;
    const CardMemory::Access access(memory_.card);
    for (const Work& work : std::exchange(work_, {})) work.run();
    return nullptr;
  }

 private:
  bool IsSound(const BlasProduct& p) const {
    const auto holds = [&](const BlasProduct::Operand& matrix, int64_t rows, int64_t columns,
                           int width) {
      if (matrix.transposed) std::swap(rows, columns);
      const int64_t extent =
          (p.batch - 1) * matrix.batch_stride + (columns - 1) * matrix.leading_dimension + rows;
      return rows > 0 && columns > 0 && matrix.leading_dimension >= rows &&
             reinterpret_cast<uintptr_t>(matrix.data) % width == 0 &&
             Holds(memory_.card.blocks(), matrix.data, extent * width);
    };
    const int width = p.arithmetic == BlasProduct::kFloat16 ? 2 : 4;
    const bool has_results_apart =
        p.batch == 1 || p.c_batch_stride >= p.n * p.c_leading_dimension ||
        (p.c_batch_stride >= p.m &&
         (p.n == 1 || p.batch * p.c_batch_stride <= p.c_leading_dimension));
    return holds(p.a, p.m, p.k, width) && holds(p.b, p.k, p.n, width) && has_results_apart &&
           holds({p.c, false, p.c_leading_dimension, p.c_batch_stride}, p.m, p.n, 4) &&
           Holds(memory_.card.blocks(), p.workspace, BlasProduct::kWorkspaceBytes) &&
           reinterpret_cast<uintptr_t>(p.workspace) % 256 == 0;
  }

  const char* Append(std::span<const KernelLaunch> launches, std::vector<Work>& work) const {
    for (const KernelLaunch& launch : launches) {
      if (launch.count <= 0) return "invalid configuration argument";
      if (launch.kernel == KernelLaunch::kBlas) {
        const auto& p = *static_cast<const BlasProduct*>(launch.parameters);
        if (!IsSound(p)) return "cuBLAS would refuse these arguments, or leave their memory";
        const auto run = [p] {
          MultiplyOnHost(p);
          if (p.arithmetic == BlasProduct::kTf32) ++counts.tf32_products;
          if (p.arithmetic == BlasProduct::kFloat16) ++counts.float16_products;
          if (mishap == Mishap::kWrongFirstSum) p.c[0] += 100;
        };
        work.push_back({run, {p.a.data, p.b.data, p.c, p.workspace}});
      }
      cuda::Kernels::Visit(
          launch.kernel, launch.parameters, [&]<class Kernel>(const Kernel& kernel) {
            static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(Kernel) <= 4000);
            std::vector<const void*> words(sizeof(kernel) / sizeof(void*));
            std::memcpy(static_cast<void*>(words.data()), &kernel, sizeof(kernel));
            const auto run = [kernel, count = launch.count] {
              RunOnHost({cuda::Kernels::NumberOf<Kernel>(), &kernel, count});
            };
            work.push_back({run, std::move(words), typeid(Kernel).name()});
          });
    }
    return nullptr;
  }

  std::set<int> loaded_;
  Memory& memory_;
  std::vector<Work> work_;
};

class HostDriver final : public GpuDriver {
 public:
  const char* Open(int, const char*& name) override {
    name = "host check";
    return nullptr;
  }

  const char* NewQueue(int, GpuQueue*& queue) override {
    const std::scoped_lock lock(mutex);
    if (counts.live_bytes + kHostCheckQueueBytes > kHostCheckMemory) return "out of memory";
    queue = new HostQueue(memory_);
    return nullptr;
  }

  const char* Allocate(int, MemoryKind kind, size_t size, void*& memory) override {
    const std::scoped_lock lock(mutex);
    const auto bytes = static_cast<int64_t>(size);
    memory = kind == MemoryKind::kPinned ? std::malloc(size) : memory_.card.Allocate(bytes);
    if (memory == nullptr) return "out of memory";
    ++counts.allocations;
    if (kind == MemoryKind::kPinned)
      counts.live_pinned_bytes += memory_.pinned[static_cast<std::byte*>(memory)] = bytes;
    return nullptr;
  }

  void Free(int, MemoryKind kind, void* memory) override {
    const std::scoped_lock lock(mutex);
    const bool is_pinned = kind == MemoryKind::kPinned;
    const Blocks freed = {*(is_pinned ? memory_.pinned : memory_.card.blocks())
                               .find(static_cast<std::byte*>(memory))};
    for (const std::vector<Work>* queue : memory_.queued) {
      for (const Work& work : *queue) {
        for (size_t word = 0; word < work.names.size(); ++word) {
          EXPECT_FALSE(Holds(freed, work.names[word], 1))
              << "memory was freed under queued work: word " << word << " of " << work.kernel;
        }
      }
    }
    if (!is_pinned) return memory_.card.Free(memory);
    counts.live_pinned_bytes -= memory_.pinned.extract(freed.begin()->first).mapped();
    std::free(memory);
  }

 private:
  Memory memory_;
};

}  // namespace

Place HostCheckDevice() {
  constexpr int kCard = 1000;
  static auto* const driver = new HostDriver();
  EXPECT_TRUE(AddGpu(*driver, kCard).ok());
  return {DeviceKind::kCuda, kCard};
}

Mishap::Mishap(Kind kind) { mishap = kind; }
Mishap::~Mishap() { mishap = kNone; }

DriverCounts HostCheckCounts() {
  const std::scoped_lock lock(mutex);
  return counts;
}

}  // namespace skiff::testing
