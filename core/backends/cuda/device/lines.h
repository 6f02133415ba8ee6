// Kernels that give a team of threads to each line along an axis. A team has `lane()` and `size()`,
// and `Combine(value, how)`, which all its threads call together, and which gives each the result.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_

#include <cmath>
#include <limits>

#include "core/backends/common/softmax_rules.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// A tensor as [outer, length, inner].
struct Lines {
  SKIFF_HOST_DEVICE int64_t Start(int64_t line) const {
    const int64_t within = TakeCoordinate(line, inner);
    return line * length * inner + within;
  }

  // `how` over `term(i)` for each element i of a line.
  template <class Team, class Term, class How>
  SKIFF_HOST_DEVICE float Fold(const Team& team, const How& how, const Term& term) const {
    float result = how.neutral();
    for (int64_t i = team.lane(); i < length; i += team.size()) result = how(result, term(i));
    return team.Combine(result, how);
  }

  int64_t length;
  int64_t inner;
};

struct Combiner {
  enum Kind { kSum, kProduct, kLargest, kSmallest };

  SKIFF_HOST_DEVICE float neutral() const {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    return kind == kSum ? 0 : kind == kProduct ? 1 : kind == kLargest ? -kInfinity : kInfinity;
  }
  // NaN wins from either side.
  SKIFF_HOST_DEVICE float operator()(float a, float b) const {
    if (kind == kSum) return a + b;
    if (kind == kProduct) return a * b;
    return (kind == kLargest ? b > a : b < a) || b != b ? b : a;
  }

  Kind kind;
};

struct Reduce {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const float* from = x + lines.Start(line);
    const float result = lines.Fold(team, how, [&](int64_t i) { return from[i * lines.inner]; });
    if (team.lane() == 0) out[line] = result / divisor;
  }

  Lines lines;
  Combiner how;
  float divisor;
  const float* x;
  float* out;
};

struct Softmax {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const int64_t start = lines.Start(line);
    const auto score = [&](int64_t i) { return x[start + i * lines.inner]; };
    const Combiner largest{Combiner::kLargest};
    const float most = lines.Fold(team, largest, [&](int64_t i) {
      // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
      return i > 0 && score(i) != score(i) ? largest.neutral() : score(i);
    });
    const int64_t head = softmax::ClassesThatDropNan(lines.length, lines.inner);
    const auto power = [&](int64_t i) {
      constexpr float kLeast = softmax::kLeastExponent;
      const float distance = score(i) - most;
      return std::exp(distance < kLeast || (i < head && distance != distance) ? kLeast : distance);
    };
    const float sum = lines.Fold(team, Combiner{Combiner::kSum}, power);
    for (int64_t i = team.lane(); i < lines.length; i += team.size())
      out[start + i * lines.inner] = power(i) / sum;
  }

  Lines lines;
  const float* x;
  float* out;
};

struct LayerNorm {
  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const float* from = x + lines.Start(line);
    const auto average = [&](const auto& term) {
      return lines.Fold(team, Combiner{Combiner::kSum}, term) / static_cast<float>(lines.length);
    };
    const float mean = average([&](int64_t i) { return from[i]; });
    const float variance = average([&](int64_t i) { return (from[i] - mean) * (from[i] - mean); });
    const float factor = 1 / std::sqrt(variance + epsilon);
    for (int64_t i = team.lane(); i < lines.length; i += team.size()) {
      const float scaled = (from[i] - mean) * factor * (scale != nullptr ? scale[i] : 1);
      out[lines.Start(line) + i] = scaled + (bias != nullptr ? bias[i] : 0);
    }
  }

  Lines lines;
  const float* x;
  const float* scale;
  const float* bias;
  float epsilon;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_LINES_H_
