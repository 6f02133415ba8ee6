#include "tests/cuda/host_kernels.h"

#include <barrier>
#include <thread>
#include <vector>

#include "core/backends/cuda/device/kernels.h"

namespace skiff::testing {
namespace {

using cuda::Product;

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
float Dot(const std::vector<float>& a, const float* b, int64_t stride) {
  float sums[16] = {};
  size_t i = 0;
  for (; stride == 1 && i + std::size(sums) <= a.size(); i += std::size(sums)) {
    for (size_t j = 0; j < std::size(sums); ++j) sums[j] += a[i + j] * b[i + j];
  }
  float sum = 0;
  for (; i < a.size(); ++i) sum += a[i] * b[i * stride];
  for (const float part : sums) sum += part;
  return sum;
}

// By its definition, and always in float32.
void Run(const Product& product, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    const Product::Item item = product.ItemAt(index);
    std::vector<float> terms;
    for (int64_t row = 0; row < product.rows; ++row, terms.clear()) {
      const Product::Step start = product.RowOfLeft(row);
      for (int i = item.first_term; i < item.end_term; ++i) {
        const Product::Step term = product.TermOfLeft(i);
        terms.push_back(product.IsInside(start, term) ? item.left[start.offset + term.offset] : 0);
      }
      const Product::Matrix& right = product.right;
      for (int64_t column = 0; column < product.columns; ++column) {
        const float* weights =
            item.right + column * right.line_stride + item.first_term * right.term_stride;
        const int64_t offset = item.out_offset + row * product.out_row_stride + column;
        const cuda::Lanes<1> sum = {Dot(terms, weights, right.term_stride)};
        product.ending(sum, item.first_channel + column, offset).Store(product.out + offset);
      }
    }
  }
}

// Whether what the product says of its operands' alignment is so.
bool KeepsItsWord(const Product& product, int64_t count) {
  const auto is_aligned = [](const float* first, int64_t offset, int floats) {
    return (reinterpret_cast<uintptr_t>(first) / sizeof(float) + offset) % floats == 0;
  };
  for (int64_t index = 0; index < count; ++index) {
    const Product::Item item = product.ItemAt(index);
    const int left = product.left_has_quads ? cuda::kQuad : 1;
    const int right = product.right_has_quads ? cuda::kQuad : 1;
    for (int term = item.first_term; term < item.end_term; ++term) {
      if (!is_aligned(item.left, product.TermOfLeft(term).offset - term % left, left) ||
          !is_aligned(item.right, term * product.right.term_stride - term % right, right))
        return false;
    }
    const int out = product.out_alignment;
    if (product.left.line_stride % left != 0 || product.right.line_stride % right != 0 ||
        !is_aligned(product.out, item.out_offset, out) || product.out_row_stride % out != 0 ||
        product.columns % out != 0 || item.first_channel % out != 0)
      return false;
  }
  return true;
}

}  // namespace

const char* RefusalOf(const KernelLaunch& launch) {
  if (launch.count <= 0) return "invalid configuration argument";
  const bool is_product = launch.kernel == cuda::Kernels::NumberOf<Product>();
  if (!is_product) return nullptr;
  const auto& product = *static_cast<const Product*>(launch.parameters);
  if (product.rows <= 0 || product.columns <= 0) return "invalid configuration argument";
  return KeepsItsWord(product, launch.count) ? nullptr : "misaligned address";
}

void RunOnHost(const KernelLaunch& launch) {
  cuda::Kernels::Visit(launch.kernel, launch.parameters,
                       [&](const auto& kernel) { Run(kernel, launch.count); });
}

// The definition of SGEMM: column-major, and nothing else.
void MultiplyOnHost(const BlasProduct& p) {
  const auto lines_of = [&](const BlasProduct::Operand& matrix, int64_t batch, int64_t count,
                            bool are_columns) {
    std::vector<std::vector<float>> lines(count, std::vector<float>(p.k));
    for (int64_t line = 0; line < count; ++line) {
      for (int64_t i = 0; i < p.k; ++i) {
        const auto [row, column] =
            are_columns != matrix.transposed ? std::pair(i, line) : std::pair(line, i);
        lines[line][i] =
            matrix.data[batch * matrix.batch_stride + column * matrix.leading_dimension + row];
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
            Dot(rows[row], columns[column].data(), 1);
      }
    }
  }
}

}  // namespace skiff::testing
