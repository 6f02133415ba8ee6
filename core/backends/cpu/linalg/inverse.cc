#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "core/device/cpu_context.h"
#include "generated/args/linalg.h"

namespace skiff {
namespace {

// Gauss-Jordan elimination with partial pivoting, which turns the `n` rows of [A | B] into
// [I | inverse of A times B]. Returns A's determinant, or nothing if A is singular.
std::optional<double> Eliminate(double* rows, int64_t n, int64_t width) {
  double determinant = 1;
  for (int64_t k = 0; k < n; ++k) {
    double* pivot = rows + k * width;
    double* largest = pivot;
    for (int64_t i = k + 1; i < n; ++i) {
      if (std::abs(rows[i * width + k]) > std::abs(largest[k])) largest = rows + i * width;
    }
    const double divisor = largest[k];
    if (divisor == 0) return std::nullopt;
    determinant *= largest == pivot ? divisor : -divisor;
    if (largest != pivot) std::swap_ranges(pivot, pivot + width, largest);
    for (int64_t j = k; j < width; ++j) pivot[j] /= divisor;
    for (int64_t i = 0; i < n; ++i) {
      if (i == k) continue;
      double* row = rows + i * width;
      const double factor = row[k];
      for (int64_t j = k; j < width; ++j) row[j] -= factor * pivot[j];
    }
  }
  return determinant;
}

// `work` has room for 2 * n * n numbers.
template <class T>
bool Invert(const T* x, int64_t n, double* work, T* out) {
  std::fill_n(work, 2 * n * n, 0);
  for (int64_t i = 0; i < n; ++i) {
    std::copy_n(x + i * n, n, work + 2 * i * n);
    work[(2 * i + 1) * n + i] = 1;
  }
  if (!Eliminate(work, n, 2 * n)) return false;
  for (int64_t i = 0; i < n; ++i) {
    for (int64_t j = 0; j < n; ++j) out[i * n + j] = static_cast<T>(work[(2 * i + 1) * n + j]);
  }
  return true;
}

}  // namespace

absl::Status DetCpu(CpuContext& context, const DetArgs& args) {
  const int64_t n = args.x.dim(-1);
  SKIFF_ASSIGN_OR_RETURN(const auto work, context.ScratchPerThread<double>(n * n));
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelRanges(
        args.out.size(), n * n * n + 1, [&](int64_t begin, int64_t end, int thread) {
          for (int64_t i = begin; i < end; ++i) {
            std::copy_n(args.x.data<T>() + i * n * n, n * n, work[thread]);
            args.out.data<T>()[i] = static_cast<T>(Eliminate(work[thread], n, n).value_or(0));
          }
        });
  });
  return absl::OkStatus();
}

absl::Status InverseCpu(CpuContext& context, const InverseArgs& args) {
  const int64_t n = args.x.dim(-1);
  const int64_t size = n * n;
  SKIFF_ASSIGN_OR_RETURN(const auto work, context.ScratchPerThread<double>(2 * size));
  std::atomic<bool> is_singular = false;
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelRanges(
        args.x.size() / size, size * n, [&](int64_t begin, int64_t end, int thread) {
          for (int64_t at = begin * size; at < end * size; at += size) {
            if (!Invert(args.x.data<T>() + at, n, work[thread], args.out.data<T>() + at)) {
              is_singular = true;
            }
          }
        });
  });
  if (is_singular) return InvalidArgument("a matrix of ", args.x.Describe(), " is singular");
  return absl::OkStatus();
}

}  // namespace skiff
