#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/backends/common/sort_key.h"
#include "core/backends/cpu/reduction/lines.h"
#include "generated/args/search.h"

namespace skiff {
namespace {

decltype(auto) VisitSortable(DataType dtype, const auto& visit) {
  return VisitAmong<float, int64_t, int32_t, double, int16_t, uint8_t>(dtype, visit);
}

absl::StatusOr<const int64_t*> SortKeys(CpuContext& context, const TensorView& x) {
  SKIFF_ASSIGN_OR_RETURN(int64_t* keys, context.Scratch<int64_t>(x.size()));
  VisitSortable(x.dtype(), [&]<class T> {
    std::transform(x.data<T>(), x.data<T>() + x.size(), keys, SortKey<T>);
  });
  return keys;
}

// A key and an index.
using Entry = std::pair<int64_t, int64_t>;

// Takes the ranks [first, end) of each line's sorted order.
absl::Status TakeRanks(CpuContext& context, const TensorView& x, int64_t axis, bool descending,
                       int64_t first, int64_t end, const MutableTensorView& out,
                       const MutableTensorView& indices) {
  const AxisSplit split = SplitAtAxis(x.shape(), axis);
  SKIFF_ASSIGN_OR_RETURN(const auto scratch, context.ScratchPerThread<Entry>(split.size));
  ForEachLine(context, split, 30, [&](const Line& line, int thread) {
    Entry* entries = scratch[thread];
    VisitSortable(x.dtype(), [&]<class T> {
      for (int64_t i = 0; i < split.size; ++i) {
        const int64_t key = SortKey(x.data<T>()[line.offset(i, split.size)]);
        entries[i] = {descending ? ~key : key, i};
      }
    });
    std::nth_element(entries, entries + end - 1, entries + split.size);
    if (end - first > 1) std::sort(entries, entries + end);
    const int64_t width = x.element_size();
    for (int64_t i = first; i < end; ++i) {
      const int64_t to = line.offset(i - first, end - first);
      indices.data<int64_t>()[to] = entries[i].second;
      std::memcpy(out.bytes() + to * width,
                  x.bytes() + line.offset(entries[i].second, split.size) * width, width);
    }
  });
  return absl::OkStatus();
}

// Orders the slices along the middle axis by their elements.
struct SliceOrder {
  bool operator()(int64_t a, int64_t b) const {
    for (int64_t i = 0; i < split.outer * split.inner; ++i) {
      const Line line{i / split.inner, i % split.inner, split.inner};
      const int64_t left = keys[line.offset(a, split.size)];
      const int64_t right = keys[line.offset(b, split.size)];
      if (left != right) return left < right;
    }
    return false;
  }

  const int64_t* keys;
  AxisSplit split;
};

// With `indices`, the slices are sorted first, and it says where each that is kept came from.
absl::Status KeepOneOfEachRun(CpuContext& context, const auto& args, MutableTensorView* indices) {
  Shape shape = args.axis.empty() ? Shape{args.x.size()} : args.x.shape();
  const int axis = args.axis.empty() ? 0 : WrappedAxis(args.axis[0], args.x.rank());
  const AxisSplit split = SplitAtAxis(shape, axis);
  SKIFF_ASSIGN_OR_RETURN(const int64_t* keys, SortKeys(context, args.x));
  SKIFF_ASSIGN_OR_RETURN(int64_t* order, context.Scratch<int64_t>(split.size));
  const SliceOrder is_before{keys, split};
  std::iota(order, order + split.size, 0);
  if (indices != nullptr) std::stable_sort(order, order + split.size, is_before);

  // Where each run of equal slices starts in that order, and then where the last ends.
  SKIFF_ASSIGN_OR_RETURN(int64_t* starts, context.Scratch<int64_t>(split.size + 1));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.inverse, {split.size}));
  int64_t runs = 0;
  for (int64_t i = 0; i < split.size; ++i) {
    if (i == 0 || is_before(order[i - 1], order[i]) || is_before(order[i], order[i - 1]))
      starts[runs++] = i;
    SetIndex(args.inverse, order[i], runs - 1);
  }
  starts[runs] = split.size;

  shape[axis] = runs;
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, shape));
  if (indices != nullptr) SKIFF_RETURN_IF_ERROR(context.Allocate(*indices, {runs}));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.counts, {runs}));
  const int64_t bytes = split.inner * args.x.element_size();
  for (int64_t run = 0; run < runs; ++run) {
    const int64_t slice = order[starts[run]];
    if (indices != nullptr) SetIndex(*indices, run, slice);
    SetIndex(args.counts, run, starts[run + 1] - starts[run]);
    for (int64_t outer = 0; bytes > 0 && outer < split.outer; ++outer) {
      std::memcpy(args.out.bytes() + (outer * runs + run) * bytes,
                  args.x.bytes() + (outer * split.size + slice) * bytes, bytes);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ArgsortCpu(CpuContext& context, const ArgsortArgs& args) {
  return TakeRanks(context, args.x, args.axis, args.descending, 0,
                   SplitAtAxis(args.x.shape(), args.axis).size, args.out, args.indices);
}

absl::Status TopkCpu(CpuContext& context, const TopkArgs& args) {
  return TakeRanks(context, args.x, args.axis, args.largest, 0, args.k, args.out, args.indices);
}

absl::Status KthvalueCpu(CpuContext& context, const KthvalueArgs& args) {
  return TakeRanks(context, args.x, args.axis, /*descending=*/false, args.k - 1, args.k, args.out,
                   args.indices);
}

absl::Status ModeCpu(CpuContext& context, const ModeArgs& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.axis);
  SKIFF_ASSIGN_OR_RETURN(const int64_t* keys, SortKeys(context, args.x));
  SKIFF_ASSIGN_OR_RETURN(const auto scratch, context.ScratchPerThread<Entry>(split.size));
  ForEachLine(context, split, 30, [&](const Line& line, int thread) {
    Entry* entries = scratch[thread];
    for (int64_t i = 0; i < split.size; ++i) entries[i] = {keys[line.offset(i, split.size)], i};
    std::sort(entries, entries + split.size);
    int64_t best = 0;
    for (int64_t i = 0, run = 0, longest = 0; i < split.size; ++i) {
      run = i > 0 && entries[i].first == entries[i - 1].first ? run + 1 : 1;
      if (run > longest) std::tie(longest, best) = std::pair(run, entries[i].second);
    }
    const int64_t width = args.x.element_size();
    SetIndex(args.indices, line.offset(0, 1), best);
    std::memcpy(args.out.bytes() + line.offset(0, 1) * width,
                args.x.bytes() + line.offset(best, split.size) * width, width);
  });
  return absl::OkStatus();
}

absl::Status SearchsortedCpu(CpuContext& context, const SearchsortedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t* sequences, SortKeys(context, args.sorted_sequence));
  SKIFF_ASSIGN_OR_RETURN(const int64_t* values, SortKeys(context, args.values));
  const int64_t length = args.sorted_sequence.dim(-1);
  const int64_t per_sequence =
      args.sorted_sequence.rank() == 1 ? args.values.size() : args.values.dim(-1);
  context.ParallelFor(args.values.size(), 50, [&](int64_t i) {
    const int64_t* begin = sequences + i / per_sequence * length;
    const int64_t* place = args.right ? std::upper_bound(begin, begin + length, values[i])
                                      : std::lower_bound(begin, begin + length, values[i]);
    SetIndex(args.out, i, place - begin);
  });
  return absl::OkStatus();
}

absl::Status UniqueCpu(CpuContext& context, const UniqueArgs& args) {
  return KeepOneOfEachRun(context, args, &args.indices);
}

absl::Status UniqueConsecutiveCpu(CpuContext& context, const UniqueConsecutiveArgs& args) {
  return KeepOneOfEachRun(context, args, nullptr);
}

}  // namespace skiff
