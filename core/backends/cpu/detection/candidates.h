// Ranking and suppression of scored boxes, in place.
#ifndef SKIFF_CORE_BACKENDS_CPU_DETECTION_CANDIDATES_H_
#define SKIFF_CORE_BACKENDS_CPU_DETECTION_CANDIDATES_H_

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "absl/types/span.h"
#include "core/backends/cpu/detection/box.h"

namespace skiff {

template <class T>
struct Candidate {
  // The score is never NaN, which would break sorting.
  T score;
  int32_t label;
  // The position of its box in a tensor of them.
  int32_t box;
};

template <class T>
using Candidates = absl::Span<Candidate<T>>;

// The best `limit` candidates, or all if that is negative, by falling score. Ties go by label and
// then by box.
template <class T>
Candidates<T> Best(Candidates<T> candidates, int64_t limit) {
  const auto is_better = [](const Candidate<T>& a, const Candidate<T>& b) {
    return std::tie(b.score, a.label, a.box) < std::tie(a.score, b.label, b.box);
  };
  if (limit >= 0 && limit < std::ssize(candidates)) {
    std::nth_element(candidates.begin(), candidates.begin() + limit, candidates.end(), is_better);
    candidates = candidates.first(limit);
  }
  std::sort(candidates.begin(), candidates.end(), is_better);
  return candidates;
}

// Greedy non-maximum suppression.
template <class T>
struct Suppression {
  // Those of `ranked` that no earlier survivor overlaps by more than the threshold.
  Candidates<T> Survivors(Candidates<T> ranked, const T* boxes) const {
    T allowed = threshold;
    int64_t kept = 0;
    for (const Candidate<T> candidate : ranked) {
      if (kept == limit) break;
      const auto box = Box<T>::At(boxes, candidate.box);
      const auto tolerates = [&](const Candidate<T>& survivor) {
        return Iou(box, Box<T>::At(boxes, survivor.box), pixel) <= allowed;
      };
      if (!std::ranges::all_of(ranked.first(kept), tolerates)) continue;
      ranked[kept++] = candidate;
      if (eta < 1 && allowed > T{0.5}) allowed *= eta;
    }
    return ranked.first(kept);
  }

  T threshold;
  // Tightens the threshold after each survivor.
  T eta;
  T pixel;
  // The most survivors; negative for any number.
  int64_t limit;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_DETECTION_CANDIDATES_H_
