#include "tests/cuda/host_driver.h"

#include <sys/mman.h>

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/backends/cuda/cuda_backend.h"
#include "core/backends/cuda/device/kernels.h"
#include "gtest/gtest.h"

namespace skiff::testing {
namespace {

// One lock serves all, since the card's memory is open to every thread while any queue runs.
std::mutex mutex;
DriverCounts counts;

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
    ++counts.allocations;
    return block;
  }

  void Free(void* block) {
    const auto [start, size] = *blocks_.find(static_cast<std::byte*>(block));
    const Access access(*this);
    EXPECT_EQ(std::count(start + size, start + size + kMargin, std::byte{0xFF}), kMargin)
        << "a kernel wrote past a block";
    counts.live_bytes -= size;
    blocks_.erase(start);
  }

  // Whether those bytes are all in one block.
  bool Holds(const void* first, int64_t bytes) const {
    auto* begin = static_cast<std::byte*>(const_cast<void*>(first));
    const auto after = blocks_.upper_bound(begin);
    return after != blocks_.begin() &&
           begin + bytes <= std::prev(after)->first + std::prev(after)->second;
  }

 private:
  static constexpr int64_t kReserved = 4 * kHostCheckMemory;
  static constexpr int64_t kMargin = 512;

  std::byte* base_ = static_cast<std::byte*>(
      mmap(nullptr, kReserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::map<std::byte*, int64_t> blocks_;
};

// Real threads, so that a kernel that forgets to combine their results is caught.
struct Team {
  static constexpr int kSize = 3;

  int lane() const { return own_lane; }
  int size() const { return kSize; }
  float Combine(float value, const cuda::Combiner& how) const {
    values[own_lane] = value;
    barrier.arrive_and_wait();
    const float result = how(how(values[0], values[1]), values[2]);
    barrier.arrive_and_wait();
    return result;
  }

  int own_lane;
  float* values;
  std::barrier<>& barrier;
};

// Items run backwards, since a GPU promises no order.
template <class Kernel>
void RunKernel(const Kernel& kernel, int64_t count) {
  if constexpr (cuda::TakesTeams<Kernel>) {
    float values[Team::kSize];
    std::barrier<> barrier(Team::kSize);
    std::jthread lanes[Team::kSize];
    for (int lane = 0; lane < Team::kSize; ++lane) {
      lanes[lane] = std::jthread([&, lane] {
        for (int64_t line = count; line-- > 0;) kernel(line, Team{lane, values, barrier});
      });
    }
  } else {
    for (int64_t index = count; index-- > 0;) kernel(index);
  }
}

// The definition of SGEMM: column-major, and nothing else.
void MultiplyByDefinition(const BlasProduct& p) {
  const auto at = [](const BlasProduct::Operand& matrix, int64_t batch, int64_t row,
                     int64_t column) {
    if (matrix.transposed) std::swap(row, column);
    return matrix.data[batch * matrix.batch_stride + column * matrix.leading_dimension + row];
  };
  for (int64_t batch = 0; batch < p.batch; ++batch) {
    for (int64_t column = 0; column < p.n; ++column) {
      for (int64_t row = 0; row < p.m; ++row) {
        double sum = 0;
        for (int64_t i = 0; i < p.k; ++i) sum += at(p.a, batch, row, i) * at(p.b, batch, i, column);
        p.c[batch * p.c_batch_stride + column * p.c_leading_dimension + row] =
            static_cast<float>(sum);
      }
    }
  }
}

class HostQueue : public GpuQueue {
 public:
  explicit HostQueue(CardMemory& memory) : memory_(memory) {}

  const char* Copy(void* to, const void* from, size_t bytes, CopyKind kind) override {
    const std::scoped_lock lock(mutex);
    if (memory_.Holds(to, bytes) != (kind != CopyKind::kToHost) ||
        memory_.Holds(from, bytes) != (kind != CopyKind::kToDevice)) {
      return "a copy's memory is not where its kind says";
    }
    if (kind == CopyKind::kToDevice) counts.uploaded_bytes += static_cast<int64_t>(bytes);
    work_.emplace_back([=] { std::memcpy(to, from, bytes); });
    return nullptr;
  }

  const char* Launch(int number, const void* parameters, int64_t count) override {
    cuda::Kernels::Visit(number, parameters, [&]<class Kernel>(const Kernel& kernel) {
      static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(Kernel) <= 4096);
      work_.emplace_back([=] { RunKernel(kernel, count); });
    });
    return nullptr;
  }

  const char* Multiply(const BlasProduct& p) override {
    const std::scoped_lock lock(mutex);
    const auto is_sound = [&](const BlasProduct::Operand& matrix, int64_t rows, int64_t columns) {
      if (matrix.transposed) std::swap(rows, columns);
      const int64_t extent =
          (p.batch - 1) * matrix.batch_stride + (columns - 1) * matrix.leading_dimension + rows;
      return rows > 0 && columns > 0 && matrix.leading_dimension >= rows &&
             memory_.Holds(matrix.data, extent * sizeof(float));
    };
    if (!is_sound(p.a, p.m, p.k) || !is_sound(p.b, p.k, p.n) ||
        !is_sound({p.c, false, p.c_leading_dimension, p.c_batch_stride}, p.m, p.n)) {
      return "cuBLAS would refuse these arguments, or leave their memory";
    }
    if (p.allow_tf32) ++counts.tf32_products;
    work_.emplace_back([p] { MultiplyByDefinition(p); });
    return nullptr;
  }

  // The stream is this queue's list of work, to which a test's plug-in appends.
  const char* Lend(void (*queue_work)(void* closure, void* stream), void* closure) override {
    queue_work(closure, &work_);
    return nullptr;
  }

  const char* Wait() override {
    const std::scoped_lock lock(mutex);
    if (!work_.empty()) ++counts.waits;
    Finish();
    return nullptr;
  }

 private:
  void Finish() {
    const CardMemory::Access access(memory_);
    for (const auto& work : std::exchange(work_, {})) work();
  }

  CardMemory& memory_;
  std::vector<std::function<void()>> work_;
};

class HostDriver final : public GpuDriver {
 public:
  const char* Open(int, const char*& name) override {
    name = "host check";
    return nullptr;
  }

  const char* NewQueue(int, GpuQueue*& queue) override {
    const std::scoped_lock lock(mutex);
    ++counts.queues;
    queue = new HostQueue(memory_);
    return nullptr;
  }

  const char* Allocate(int, MemoryKind kind, size_t bytes, void*& memory) override {
    const std::scoped_lock lock(mutex);
    memory = kind == MemoryKind::kPinned ? std::malloc(bytes)
                                         : memory_.Allocate(static_cast<int64_t>(bytes));
    return memory != nullptr ? nullptr : "out of memory";
  }

  void Free(int, MemoryKind kind, void* memory) override {
    const std::scoped_lock lock(mutex);
    kind == MemoryKind::kPinned ? std::free(memory) : memory_.Free(memory);
  }

 private:
  CardMemory memory_;
};

}  // namespace

Place HostCheckDevice() {
  constexpr int kCard = 1000;
  static auto* const driver = new HostDriver();
  EXPECT_TRUE(AddGpu(*driver, kCard).ok());
  return {DeviceKind::kCuda, kCard};
}

DriverCounts HostCheckCounts() {
  const std::scoped_lock lock(mutex);
  return counts;
}

}  // namespace skiff::testing
