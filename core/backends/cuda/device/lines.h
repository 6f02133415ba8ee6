// Kernels that work on the lines along an axis. Most give a team of threads to each line. A team
// has `lane()` and `size()`, and `Combine(value, how)`, which all its threads call together, and
// which gives each the result.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_

#include <cmath>
#include <limits>
#include <type_traits>

#include "core/backends/common/scalar_math.h"
#include "core/backends/common/softmax_rules.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

enum class Combination { kSum, kProduct, kLargest, kSmallest };

template <class T>
struct Combiner {
  SKIFF_HOST_DEVICE T neutral() const {
    using Limits = std::numeric_limits<T>;
    if (kind == Combination::kLargest)
      return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    if (kind == Combination::kSmallest)
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    return kind == Combination::kSum ? 0 : 1;
  }
  // NaN wins from either side.
  SKIFF_HOST_DEVICE T operator()(T a, T b) const {
    if (kind == Combination::kSum) return ScalarMath<T>::Add(a, b);
    if (kind == Combination::kProduct) return ScalarMath<T>::Multiply(a, b);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(b)) return b;
    }
    return (kind == Combination::kLargest ? b > a : b < a) ? b : a;
  }

  Combination kind;
};

// Calls `visit(i, read(i))` for i = first, first + step, ... below `end`. It reads several before
// it visits any, since a thread then waits for memory only once.
template <class Read, class Visit>
SKIFF_HOST_DEVICE void ForEachStep(int64_t first, int64_t step, int64_t end, const Read& read,
                                   const Visit& visit) {
  constexpr int kAtOnce = 4;
  int64_t i = first;
  SKIFF_DO_NOT_UNROLL
  for (; i + (kAtOnce - 1) * step < end; i += kAtOnce * step) {
    decltype(read(i)) values[kAtOnce];
    for (int j = 0; j < kAtOnce; ++j) values[j] = read(i + j * step);
    for (int j = 0; j < kAtOnce; ++j) visit(i + j * step, values[j]);
  }
  SKIFF_DO_NOT_UNROLL
  for (; i < end; i += step) visit(i, read(i));
}

// A tensor as [outer, length, inner].
struct Lines {
  SKIFF_HOST_DEVICE int64_t Start(int64_t line) const {
    const int64_t within = inner.Take(line);
    return line * length * inner.size() + within;
  }

  // ForEachStep, over one thread's share of a line.
  template <class Team, class Read, class Visit>
  SKIFF_HOST_DEVICE void ForEach(const Team& team, const Read& read, const Visit& visit) const {
    ForEachStep(team.lane(), team.size(), length, read, visit);
  }

  // `how` over `term(i, read(i))` for each element i of a line.
  template <class Team, class T, class Read, class Term>
  SKIFF_HOST_DEVICE T Fold(const Team& team, const Combiner<T>& how, const Read& read,
                           const Term& term) const {
    T result = how.neutral();
    ForEach(team, read, [&](int64_t i, auto value) { result = how(result, term(i, value)); });
    return team.Combine(result, how);
  }

  int64_t length;
  Divisor inner;
};

// What the lines are reduced by, and to.
template <class T>
struct Reduction {
  Combiner<T> how;
  // For a mean; otherwise 1.
  T divisor;
  const T* x;
  T* out;
};

template <class T>
struct Reduce {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const T* from = reduction.x + lines.Start(line);
    const T result = lines.Fold(
        team, reduction.how, [&](int64_t i) { return from[i * lines.inner.size()]; },
        [](int64_t, T value) { return value; });
    if (team.lane() == 0) reduction.out[line] = result / reduction.divisor;
  }

  Lines lines;
  Reduction<T> reduction;
};

// Reduces lines to `kept` elements each, with no team. Element i takes every `kept`th from i on, so
// neighbouring threads read neighbouring memory, however the lines lie.
template <class T, int kLanes>
struct Shorten {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    using Run = Lanes<kLanes, T>;
    int64_t outer = item * kLanes;
    const int64_t within = inner.Take(outer);
    const int64_t first = kept.Take(outer);
    const T* from = reduction.x + outer * length * inner.size() + within;
    Run results = Run::All(reduction.how.neutral());
    ForEachStep(
        first, kept.size(), length, [&](int64_t i) { return Run::At(from + i * inner.size()); },
        [&](int64_t, const Run& values) {
          for (int i = 0; i < kLanes; ++i)
            results.of[i] = reduction.how(results.of[i], values.of[i]);
        });
    for (T& result : results.of) result /= reduction.divisor;
    results.Store(reduction.out + item * kLanes);
  }

  int64_t length;
  Divisor inner;
  Divisor kept;
  Reduction<T> reduction;
};

// The index of each line's first extreme. As on the CPU, NaN counts only as the first element.
template <class T>
struct FindExtreme {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const T* from = x + lines.Start(line);
    T best = from[0];
    int64_t position = 0;
    lines.ForEach(
        team, [&](int64_t i) { return from[i * lines.inner.size()]; },
        [&](int64_t i, T value) {
          if (!(how.kind == Combination::kLargest ? value > best : value < best)) return;
          best = value;
          position = i;
        });
    const T extreme = team.Combine(best, how);
    position = team.Combine(best < extreme || best > extreme ? lines.length : position,
                            Combiner<int64_t>{Combination::kSmallest});
    if (team.lane() != 0) return;
    if (is_wide) {
      static_cast<int64_t*>(out)[line] = position;
    } else {
      static_cast<int32_t*>(out)[line] = static_cast<int32_t>(position);
    }
  }

  Lines lines;
  Combiner<T> how;
  const T* x;
  void* out;
  bool is_wide;
};

// The softmax of x * scale + mask. It may work in place.
struct Softmax {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const int64_t start = lines.Start(line);
    const int64_t stride = lines.inner.size();
    const float* addends = mask != nullptr ? mask + mask_lines.At(line).of[0] : nullptr;
    const auto score = [&](int64_t i) {
      return x[start + i * stride] * scale + (mask != nullptr ? addends[i * mask_stride] : 0);
    };
    const Combiner<float> largest{Combination::kLargest};
    const float most = lines.Fold(team, largest, score, [&](int64_t i, float value) {
      // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
      return value != value && i > 0 ? largest.neutral() : value;
    });
    const int64_t head = is_strict ? 0 : softmax::ClassesThatDropNan(lines.length, stride);
    const float least = is_strict ? largest.neutral() : softmax::kLeastExponent;
    const auto power = [&](int64_t i, float value) {
      const float distance = value - most;
      return std::exp(distance < least || (distance != distance && i < head) ? least : distance);
    };
    const float share = 1 / lines.Fold(team, Combiner<float>{Combination::kSum}, score, power);
    lines.ForEach(team, score, [&](int64_t i, float value) {
      out[start + i * stride] = power(i, value) * share;
    });
  }

  Lines lines;
  const float* x;
  float* out;
  // Whether to do without Paddle's rules for extreme scores.
  bool is_strict;
  float scale = 1;
  const float* mask = nullptr;
  Walk<1> mask_lines = {};
  int64_t mask_stride = 0;
};

struct LayerNorm {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const int64_t start = line * lines.length;
    const auto read = [&](int64_t i) { return x[start + i]; };
    const auto average = [&](const auto& term) {
      return lines.Fold(team, Combiner<float>{Combination::kSum}, read, term) /
             static_cast<float>(lines.length);
    };
    const float mean = average([](int64_t, float value) { return value; });
    const float variance =
        average([&](int64_t, float value) { return (value - mean) * (value - mean); });
    const float factor = 1 / std::sqrt(variance + epsilon);
    const auto normalised = [&](int64_t i) {
      return (read(i) - mean) * factor * (scale != nullptr ? scale[i] : 1) +
             (bias != nullptr ? bias[i] : 0);
    };
    lines.ForEach(team, normalised, [&](int64_t i, float value) { out[start + i] = value; });
  }

  Lines lines;
  const float* x;
  const float* scale;
  const float* bias;
  float epsilon;
  float* out;
};

// One thread takes each line, and adds in the CPU's order.
template <class T>
struct RunningSum {
  SKIFF_HOST_DEVICE void operator()(int64_t line) const {
    const int64_t start = along.Start(line);
    const auto at = [&](int64_t i) {
      return start + (reverse ? along.length - 1 - i : i) * along.inner.size();
    };
    T total = 0;
    ForEachStep(
        0, 1, along.length, [&](int64_t i) { return x[at(i)]; },
        [&](int64_t i, T value) {
          const T after = ScalarMath<T>::Add(total, value);
          out[at(i)] = exclusive ? total : after;
          total = after;
        });
  }

  Lines along;
  bool exclusive;
  bool reverse;
  const T* x;
  T* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_
