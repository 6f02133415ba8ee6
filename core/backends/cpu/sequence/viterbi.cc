// The best path through a chain of tags.

#include <algorithm>

#include "core/device/cpu_context.h"
#include "core/tensor/lod.h"
#include "generated/args/sequence.h"

namespace skiff {
namespace {

// The scores of a path, apart from those of its tags.
template <class T>
struct Chain {
  int64_t tags;
  // The score of a step from the tag of a row to that of a column.
  const T* transitions;
  // The scores of starting and of stopping with each tag. Either may be null.
  const T* start;
  const T* stop;
};

// Where one sequence's steps lie among all the steps of the input, and of the output.
struct Stretch {
  int64_t first_in;
  int64_t first_out;
  int64_t steps;
};

template <class T>
void AddTo(T* sums, const T* addends, int64_t count) {
  if (addends == nullptr) return;
  for (int64_t i = 0; i < count; ++i) sums[i] += addends[i];
}

// For each tag, finds the best total with which to arrive, and from where. Ties go to the lowest.
template <class T>
void Advance(const Chain<T>& chain, const T* totals, T* arrivals, int32_t* sources) {
  const int64_t tags = chain.tags;
  for (int64_t to = 0; to < tags; ++to) arrivals[to] = totals[0] + chain.transitions[to];
  std::fill_n(sources, tags, 0);
  for (int32_t from = 1; from < tags; ++from) {
    const T* transitions = chain.transitions + from * tags;
    for (int64_t to = 0; to < tags; ++to) {
      const T total = totals[from] + transitions[to];
      sources[to] = total > arrivals[to] ? from : sources[to];
      arrivals[to] = std::max(arrivals[to], total);
    }
  }
}

// Writes the best path of one step or more, and returns its total. `work` has room for two rows of
// `emissions`, and `sources` for all of them.
template <class T>
T BestPath(const Chain<T>& chain, const T* emissions, int64_t steps, T* work, int32_t* sources,
           int64_t* path) {
  const int64_t tags = chain.tags;
  T* totals = work;
  T* next = work + tags;
  std::copy_n(emissions, tags, totals);
  AddTo(totals, chain.start, tags);
  for (int64_t step = 1; step < steps; ++step) {
    Advance(chain, totals, next, sources + step * tags);
    AddTo(next, emissions + step * tags, tags);
    std::swap(totals, next);
  }
  AddTo(totals, chain.stop, tags);
  path[steps - 1] = std::max_element(totals, totals + tags) - totals;
  for (int64_t step = steps - 1; step > 0; --step) {
    path[step - 1] = sources[step * tags + path[step]];
  }
  return totals[path[steps - 1]];
}

// Decodes the sequences at `locate(i)`, and leaves the rest of `paths` zero. `totals` may be null.
template <class T>
absl::Status DecodeAll(CpuContext& context, const Chain<T>& chain, const TensorView& emissions,
                       int64_t sequences, const auto& locate, const MutableTensorView& paths,
                       T* totals) {
  SKIFF_ASSIGN_OR_RETURN(const PerThread<T> work, context.ScratchPerThread<T>(2 * chain.tags));
  SKIFF_ASSIGN_OR_RETURN(int32_t* sources, context.Scratch<int32_t>(emissions.size()));
  std::fill_n(paths.data<int64_t>(), paths.size(), 0);
  const int64_t cost = emissions.size() / std::max<int64_t>(sequences, 1) * chain.tags;
  context.ParallelRanges(sequences, cost, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t i = begin; i < end; ++i) {
      const Stretch stretch = locate(i);
      const int64_t first = stretch.first_in * chain.tags;
      const T total = stretch.steps == 0 ? 0
                                         : BestPath(chain, emissions.data<T>() + first,
                                                    stretch.steps, work[thread], sources + first,
                                                    paths.data<int64_t>() + stretch.first_out);
      if (totals != nullptr) totals[i] = total;
    }
  });
  return absl::OkStatus();
}

// Fails unless all of `lengths` are within [0, steps].
absl::StatusOr<int64_t> Longest(const TensorView& lengths, int64_t steps) {
  int64_t longest = 0;
  for (int64_t i = 0; i < lengths.size(); ++i) {
    const int64_t length = lengths.data<int64_t>()[i];
    if (length < 0 || length > steps) {
      return InvalidArgument("sequence ", i, " has length ", length, ", not 0 to ", steps);
    }
    longest = std::max(longest, length);
  }
  return longest;
}

template <class T>
absl::Status ViterbiDecode(CpuContext& context, const ViterbiDecodeArgs& args) {
  const int64_t sequences = args.potentials.dim(0);
  const int64_t steps = args.potentials.dim(1);
  SKIFF_ASSIGN_OR_RETURN(const int64_t longest, Longest(args.lengths, steps));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.scores, {sequences}));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.path, {sequences, longest}));

  Chain<T> chain = {args.potentials.dim(2), args.transition_params.data<T>(), nullptr, nullptr};
  if (args.include_bos_eos_tag) {
    chain.start = chain.transitions + (chain.tags - 1) * chain.tags;
    chain.stop = chain.transitions + (chain.tags - 2) * chain.tags;
  }
  const auto locate = [&](int64_t i) {
    return Stretch{i * steps, i * longest, args.lengths.data<int64_t>()[i]};
  };
  return DecodeAll(context, chain, args.potentials, sequences, locate, args.path,
                   args.scores.data<T>());
}

template <class T>
absl::Status CrfDecoding(CpuContext& context, const CrfDecodingArgs& args, int64_t sequences,
                         const auto& locate) {
  const int64_t tags = args.emission.dim(-1);
  const T* rows = args.transition.data<T>();
  const Chain<T> chain = {
      .tags = tags, .transitions = rows + 2 * tags, .start = rows, .stop = rows + tags};
  SKIFF_RETURN_IF_ERROR(
      DecodeAll<T>(context, chain, args.emission, sequences, locate, args.viterbi_path, nullptr));
  if (args.label == nullptr) return absl::OkStatus();
  auto* path = args.viterbi_path.data<int64_t>();
  for (int64_t i = 0; i < sequences; ++i) {
    const Stretch stretch = locate(i);
    for (int64_t step = stretch.first_out; step < stretch.first_out + stretch.steps; ++step) {
      path[step] = path[step] == args.label->data<int64_t>()[step] ? 1 : 0;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ViterbiDecodeCpu(CpuContext& context, const ViterbiDecodeArgs& args) {
  return VisitAmong<float, double>(args.potentials.dtype(),
                                   [&]<class T>() { return ViterbiDecode<T>(context, args); });
}

absl::Status CrfDecodingCpu(CpuContext& context, const CrfDecodingArgs& args) {
  const bool padded = args.length != nullptr;
  IntList offsets;
  if (padded) {
    SKIFF_RETURN_IF_ERROR(Longest(*args.length, args.emission.dim(1)).status());
  } else {
    SKIFF_ASSIGN_OR_RETURN(offsets, SequenceOffsets(args.lod, args.emission));
  }
  const auto locate = [&](int64_t i) {
    const int64_t first = padded ? i * args.emission.dim(1) : offsets[i];
    return Stretch{first, first, padded ? args.length->data<int64_t>()[i] : offsets[i + 1] - first};
  };
  const int64_t sequences = padded ? args.length->size() : std::ssize(offsets) - 1;
  return VisitAmong<float, double>(args.emission.dtype(), [&]<class T>() {
    return CrfDecoding<T>(context, args, sequences, locate);
  });
}

}  // namespace skiff
