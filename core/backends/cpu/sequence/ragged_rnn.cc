// LSTM and GRU cells over ragged sequences. Threads take whole sequences.

#include <algorithm>

#include "core/backends/cpu/gemm/gemm.h"
#include "core/ops/shapes/sequence.h"
#include "core/tensor/lod.h"
#include "generated/args/activation.h"

namespace skiff {
namespace {

struct PackedCell final : PackedWeights {
  std::string layout() const override { return gates.DescribeLayout(); }
  int64_t byte_size() const override { return gates.byte_size() + candidate.byte_size(); }

  PackedMatrices gates;
  // For a GRU, whose candidate needs the result of the gates.
  PackedMatrices candidate;
};

absl::StatusOr<PackedMatrices> PackMatrix(const float* data, int64_t rows, int64_t columns) {
  SKIFF_ASSIGN_OR_RETURN(PackedMatrices matrix, PackedMatrices::Allocate(1, rows, columns));
  matrix.Pack(0, {.data = data, .depth_stride = columns, .column_stride = 1});
  return matrix;
}

// out = input + bias + state * weights, for one row. `bias` may be null.
void Project(const float* input, const float* bias, const float* state,
             const PackedMatrices& weights, float* out) {
  const CpuEpilogue none;
  const int64_t columns = weights.layout().columns;
  MultiplyRows(state, 1, weights.layout().depth, weights, 0, {out, input, &none}, columns);
  if (bias == nullptr) return;
  for (int64_t i = 0; i < columns; ++i) out[i] += bias[i];
}

class Activation {
 public:
  explicit Activation(CellActivation kind) {
    if (kind == CellActivation::kIdentity) return;
    const OpSpec& op = kind == CellActivation::kSigmoid ? kSigmoidOp
                       : kind == CellActivation::kTanh  ? kTanhOp
                                                        : kReluOp;
    row_ = FindRow(op, DataType::kFloat32);
  }

  void Apply(float* values, int64_t count) const {
    const void* input = values;
    if (row_ != nullptr) row_(&input, values, count, nullptr);
  }

 private:
  Row row_ = nullptr;
};

// Where a step finds the states before it.
struct State {
  const float* hidden;
  const float* memory;
};

class LstmCell {
 public:
  LstmCell(const LstmArgs& args, const PackedCell& weights) : args_(args), weights_(weights) {}

  State First(int64_t sequence, const float* zeros) const {
    return {args_.h0 != nullptr ? OptionalFloats(args_.h0, sequence * size_) : zeros,
            args_.c0 != nullptr ? OptionalFloats(args_.c0, sequence * size_) : zeros};
  }

  // `work` has room for a row of the input.
  State Step(int64_t row, State before, float* work) const {
    float* candidate = work;
    float* admit = work + size_;
    float* keep = work + 2 * size_;
    float* emit = work + 3 * size_;
    float* hidden = args_.hidden.data<float>() + row * size_;
    float* memory = args_.cell.data<float>() + row * size_;
    Project(args_.input.data<float>() + row * 4 * size_, args_.bias.data<float>(), before.hidden,
            weights_.gates, work);
    candidate_activation_.Apply(candidate, size_);
    Open(admit, 0, before.memory);
    Open(keep, 1, before.memory);
    for (int64_t i = 0; i < size_; ++i) {
      memory[i] = candidate[i] * admit[i] + before.memory[i] * keep[i];
    }
    Open(emit, 2, memory);
    std::copy_n(memory, size_, hidden);
    cell_activation_.Apply(hidden, size_);
    for (int64_t i = 0; i < size_; ++i) hidden[i] *= emit[i];
    return {hidden, memory};
  }

 private:
  // Activates a gate, which sees `memory` through its peephole.
  void Open(float* gate, int peephole, const float* memory) const {
    if (args_.use_peepholes) {
      const float* weights = args_.bias.data<float>() + (4 + peephole) * size_;
      for (int64_t i = 0; i < size_; ++i) gate[i] += memory[i] * weights[i];
    }
    gate_activation_.Apply(gate, size_);
  }

  const LstmArgs& args_;
  const PackedCell& weights_;
  const int64_t size_ = args_.hidden.dim(1);
  const Activation gate_activation_{args_.gate_activation};
  const Activation cell_activation_{args_.cell_activation};
  const Activation candidate_activation_{args_.candidate_activation};
};

class GruCell {
 public:
  GruCell(const GruArgs& args, const PackedCell& weights) : args_(args), weights_(weights) {}

  State First(int64_t sequence, const float* zeros) const {
    return {args_.h0 != nullptr ? OptionalFloats(args_.h0, sequence * size_) : zeros, nullptr};
  }

  // `work` has room for a row of the input.
  State Step(int64_t row, State before, float* work) const {
    const float* update = work;
    float* reset = work + size_;
    float* candidate = work + 2 * size_;
    const float* input = args_.input.data<float>() + row * 3 * size_;
    Project(input, OptionalFloats(args_.bias), before.hidden, weights_.gates, work);
    gate_activation_.Apply(work, 2 * size_);
    for (int64_t i = 0; i < size_; ++i) reset[i] *= before.hidden[i];
    Project(input + 2 * size_, OptionalFloats(args_.bias, 2 * size_), reset, weights_.candidate,
            candidate);
    candidate_activation_.Apply(candidate, size_);

    const float* from = args_.origin_mode ? candidate : before.hidden;
    const float* to = args_.origin_mode ? before.hidden : candidate;
    float* hidden = args_.hidden.data<float>() + row * size_;
    for (int64_t i = 0; i < size_; ++i) hidden[i] = from[i] + update[i] * (to[i] - from[i]);
    return {hidden, nullptr};
  }

 private:
  const GruArgs& args_;
  const PackedCell& weights_;
  const int64_t size_ = args_.hidden.dim(1);
  const Activation gate_activation_{args_.gate_activation};
  const Activation candidate_activation_{args_.activation};
};

template <class Cell, class Args>
absl::Status Recur(CpuContext& context, const Args& args, PackResult (*pack)(const Args&)) {
  SKIFF_ASSIGN_OR_RETURN(const IntList offsets, SequenceOffsets(args.lod, args.input));
  std::unique_ptr<const PackedWeights> fresh;
  if (args.packed == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, pack(args));
  }
  SKIFF_ASSIGN_OR_RETURN(const auto* packed,
                         PackedAs<PackedCell>(fresh ? fresh.get() : args.packed));
  const Cell cell(args, *packed);

  const int64_t size = args.hidden.dim(1);
  SKIFF_ASSIGN_OR_RETURN(const PerThread<float> work,
                         context.ScratchPerThread<float>(args.input.dim(1)));
  SKIFF_ASSIGN_OR_RETURN(float* zeros, context.Scratch<float>(size));
  std::fill_n(zeros, size, 0.0F);

  const int64_t sequences = std::ssize(offsets) - 1;
  const int64_t cost = args.input.size() / sequences * size / 4;
  context.ParallelRanges(sequences, cost, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t sequence = begin; sequence < end; ++sequence) {
      const int64_t first = offsets[sequence];
      const int64_t last = offsets[sequence + 1] - 1;
      State state = cell.First(sequence, zeros);
      for (int64_t step = 0; step <= last - first; ++step) {
        state = cell.Step(args.is_reverse ? last - step : first + step, state, work[thread]);
      }
    }
  });
  return absl::OkStatus();
}

}  // namespace

PackResult LstmPackCpu(const LstmArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t size, StateSize(args.weight, 4));
  auto packed = std::make_unique<PackedCell>();
  SKIFF_ASSIGN_OR_RETURN(packed->gates, PackMatrix(args.weight.data<float>(), size, 4 * size));
  return packed;
}

PackResult GruPackCpu(const GruArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t size, StateSize(args.weight, 3));
  const auto* weight = args.weight.data<float>();
  auto packed = std::make_unique<PackedCell>();
  SKIFF_ASSIGN_OR_RETURN(packed->gates, PackMatrix(weight, size, 2 * size));
  SKIFF_ASSIGN_OR_RETURN(packed->candidate, PackMatrix(weight + 2 * size * size, size, size));
  return packed;
}

absl::Status LstmCpu(CpuContext& context, const LstmArgs& args) {
  return Recur<LstmCell>(context, args, LstmPackCpu);
}

absl::Status GruCpu(CpuContext& context, const GruArgs& args) {
  return Recur<GruCell>(context, args, GruPackCpu);
}

}  // namespace skiff
