// A merge sort of the lines along an axis. An item is one element, and a pass doubles the sorted
// runs.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_SORT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_SORT_H_

#include "core/backends/common/sort_key.h"
#include "core/backends/cuda/device/lines.h"
#include "core/backends/cuda/device/movement.h"

namespace skiff::cuda {

// The lines of these lie one after another.
struct alignas(16) SortEntry {
  SKIFF_HOST_DEVICE bool IsBefore(const SortEntry& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }

  int64_t key;
  int64_t index;
};

struct StartSort {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    int64_t line = item;
    const int64_t index = length.Take(line);
    const int64_t at = along.Start(line) + index * along.inner.size();
    const int64_t key = dtype == DataType::kFloat32 ? SortKey(static_cast<const float*>(x)[at])
                        : dtype == DataType::kInt64 ? static_cast<const int64_t*>(x)[at]
                                                    : static_cast<const int32_t*>(x)[at];
    entries[item] = {descending ? ~key : key, index};
  }

  Lines along;
  Divisor length;
  const void* x;
  DataType dtype;
  bool descending;
  SortEntry* entries;
};

// An entry's new place is its old one in its run, plus the number before it in the other run.
struct MergeRuns {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    int64_t line = item;
    const int64_t position = length.Take(line);
    const int64_t start = item - position;
    const int64_t other = (position & -run) ^ run;
    const SortEntry own = from[item];
    int64_t low = other;
    for (int64_t high = std::min(other + run, length.size()); low < high;) {
      const int64_t middle = (low + high) / 2;
      if (from[start + middle].IsBefore(own)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    to[start + (position & ~run) + (low - other)] = own;
  }

  Divisor length;
  // A power of two.
  int64_t run;
  const SortEntry* from;
  SortEntry* to;
};

// Writes the first `taken` of each line, and their indices.
struct TakeSorted {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    int64_t outer = item;
    const int64_t within = along.inner.Take(outer);
    const int64_t rank = taken.Take(outer);
    const int64_t line = outer * along.inner.size() + within;
    indices[item] = entries[line * along.length + rank].index;
    move(along.Start(line) + indices[item] * along.inner.size(), item);
  }

  Lines along;
  Divisor taken;
  const SortEntry* entries;
  Move move;
  int64_t* indices;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_SORT_H_
