#include "tests/cuda/host_kernels.h"

#include <barrier>
#include <thread>
#include <vector>

#include "core/backends/cuda/device/kernels.h"

namespace skiff::testing {
namespace {

// Real threads, so that a kernel that forgets to combine their results is caught.
struct Team {
  static constexpr int kSize = 3;

  int lane() const { return own_lane; }
  int size() const { return kSize; }
  template <class T>
  T Combine(T value, const cuda::Combiner<T>& how) const {
    values[own_lane] = &value;
    barrier.arrive_and_wait();
    const auto of = [&](int lane) { return *static_cast<const T*>(values[lane]); };
    const T result = how(how(of(0), of(1)), of(2));
    barrier.arrive_and_wait();
    return result;
  }

  int own_lane;
  const void** values;
  std::barrier<>& barrier;
};

// Items run backwards, since a GPU promises no order.
template <class Kernel>
void Run(const Kernel& kernel, int64_t count) {
  if constexpr (cuda::TakesTeams<Kernel>) {
    const void* values[Team::kSize];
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

// Several sums at once keep whole models quick enough to test.
float Dot(const std::vector<float>& a, const std::vector<float>& b) {
  float sums[16] = {};
  size_t i = 0;
  for (; i + std::size(sums) <= a.size(); i += std::size(sums)) {
    for (size_t j = 0; j < std::size(sums); ++j) sums[j] += a[i + j] * b[i + j];
  }
  float sum = 0;
  for (; i < a.size(); ++i) sum += a[i] * b[i];
  for (const float part : sums) sum += part;
  return sum;
}

}  // namespace

void RunOnHost(const KernelLaunch& launch) {
  cuda::Kernels::Visit(launch.kernel, launch.parameters,
                       [&](const auto& kernel) { Run(kernel, launch.count); });
}

// The definition of GEMM: column-major, and nothing else.
void MultiplyOnHost(const BlasProduct& p) {
  const auto lines_of = [&](const BlasProduct::Operand& matrix, int64_t batch, int64_t count,
                            bool are_columns) {
    std::vector<std::vector<float>> lines(count, std::vector<float>(p.k));
    for (int64_t line = 0; line < count; ++line) {
      for (int64_t i = 0; i < p.k; ++i) {
        const auto [row, column] =
            are_columns != matrix.transposed ? std::pair(i, line) : std::pair(line, i);
        const int64_t at = batch * matrix.batch_stride + column * matrix.leading_dimension + row;
        lines[line][i] = p.arithmetic == BlasProduct::kFloat16
                             ? static_cast<float>(static_cast<const Float16*>(matrix.data)[at])
                             : static_cast<const float*>(matrix.data)[at];
      }
    }
    return lines;
  };
  for (int64_t batch = 0; batch < p.batch; ++batch) {
    const auto rows = lines_of(p.a, batch, p.m, /*are_columns=*/false);
    const auto columns = lines_of(p.b, batch, p.n, /*are_columns=*/true);
    for (int64_t column = 0; column < p.n; ++column) {
      for (int64_t row = 0; row < p.m; ++row) {
        p.c[batch * p.c_batch_stride + column * p.c_leading_dimension + row] =
            Dot(rows[row], columns[column]);
      }
    }
  }
}

}  // namespace skiff::testing
