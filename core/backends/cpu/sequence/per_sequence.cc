// Ops that treat the rows of each ragged sequence as a whole.

#include <algorithm>
#include <cmath>

#include "core/device/cpu_context.h"
#include "core/tensor/lod.h"
#include "generated/args/sequence.h"

namespace skiff {
namespace {

// Calls `task(sequence, first_row, rows)` for each sequence of `args.x`.
absl::Status ForEachSequence(CpuContext& context, const auto& args, const auto& task) {
  SKIFF_ASSIGN_OR_RETURN(const IntList offsets, SequenceOffsets(args.lod, args.x));
  // There is at least one sequence, or the output would be empty.
  const int64_t sequences = std::ssize(offsets) - 1;
  context.ParallelFor(sequences, 1 + args.x.size() / sequences, [&](int64_t sequence) {
    task(sequence, offsets[sequence], offsets[sequence + 1] - offsets[sequence]);
  });
  return absl::OkStatus();
}

// Pools the rows of one sequence, which has at least one.
template <class T>
void Pool(SequencePooling kind, const T* x, int64_t rows, int64_t width, T* out) {
  std::copy_n(kind == SequencePooling::kLast ? x + (rows - 1) * width : x, width, out);
  if (kind == SequencePooling::kFirst || kind == SequencePooling::kLast) return;
  for (const T* row = x + width; row < x + rows * width; row += width) {
    for (int64_t i = 0; i < width; ++i) {
      out[i] = kind == SequencePooling::kMax ? std::max(out[i], row[i]) : out[i] + row[i];
    }
  }
  if (kind == SequencePooling::kMax || kind == SequencePooling::kSum) return;
  const auto count = static_cast<T>(rows);
  const T divisor = kind == SequencePooling::kSqrt ? std::sqrt(count) : count;
  for (int64_t i = 0; i < width; ++i) out[i] /= divisor;
}

template <class T>
void Softmax(const T* x, int64_t count, T* out) {
  if (count == 0) return;
  const T peak = *std::max_element(x, x + count);
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) {
    out[i] = std::exp(x[i] - peak);
    sum += out[i];
  }
  for (int64_t i = 0; i < count; ++i) out[i] /= static_cast<T>(sum);
}

}  // namespace

absl::Status SequencePoolCpu(CpuContext& context, const SequencePoolArgs& args) {
  const int64_t width = args.out.size() / args.out.dim(0);
  return VisitAmong<float, double>(args.x.dtype(), [&]<class T>() {
    return ForEachSequence(context, args, [&](int64_t sequence, int64_t first, int64_t rows) {
      T* out = args.out.data<T>() + sequence * width;
      if (rows == 0) {
        std::fill_n(out, width, static_cast<T>(args.pad_value));
      } else {
        Pool(args.pooltype, args.x.data<T>() + first * width, rows, width, out);
      }
    });
  });
}

absl::Status SequenceSoftmaxCpu(CpuContext& context, const SequenceSoftmaxArgs& args) {
  return VisitAmong<float, double>(args.x.dtype(), [&]<class T>() {
    return ForEachSequence(context, args, [&](int64_t /*sequence*/, int64_t first, int64_t rows) {
      Softmax(args.x.data<T>() + first, rows, args.out.data<T>() + first);
    });
  });
}

absl::Status SequenceReverseCpu(CpuContext& context, const SequenceReverseArgs& args) {
  return ForEachSequence(context, args, [&](int64_t /*sequence*/, int64_t first, int64_t rows) {
    const int64_t bytes = args.x.byte_size() / args.x.dim(0);
    for (int64_t i = 0; i < rows; ++i) {
      std::copy_n(args.x.bytes() + (first + i) * bytes, bytes,
                  args.out.bytes() + (first + rows - 1 - i) * bytes);
    }
  });
}

}  // namespace skiff
