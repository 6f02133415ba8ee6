#include <algorithm>
#include <vector>

#include "core/backends/cpu/gemm/gemm.h"
#include "core/backends/cpu/recurrent/cell.h"
#include "core/ops/shapes/recurrent.h"

namespace skiff {
namespace {

struct PackedRnn final : PackedWeights {
  // Both members have one matrix for each direction.
  struct Layer {
    PackedMatrices input;
    PackedMatrices hidden;
  };

  std::string layout() const override { return layers[0].hidden.DescribeLayout(); }
  int64_t byte_size() const override {
    int64_t bytes = 0;
    for (const Layer& layer : layers) bytes += layer.input.byte_size() + layer.hidden.byte_size();
    return bytes;
  }

  std::vector<Layer> layers;
};

// One layer at a time: first the products with the inputs, for all steps at once, and then the
// recurrence, with each direction on a thread of its own.
class RnnRun {
 public:
  RnnRun(CpuContext& context, const RnnArgs& args, const PackedRnn& packed)
      : context_(context),
        args_(args),
        packed_(packed),
        steps_(args.x.dim(0)),
        batch_(args.x.dim(1)),
        directions_(args.is_bidirec ? 2 : 1),
        width_(packed.layers[0].hidden.layout().columns) {}

  absl::Status Run() {
    SKIFF_RETURN_IF_ERROR(ReadLengths());
    for (size_t i = 0; i < args_.state.size(); ++i) {
      std::copy_n(args_.pre_state[i].bytes(), args_.state[i].byte_size(), args_.state[i].bytes());
    }
    const int64_t rows = steps_ * batch_;
    if (rows == 0) return absl::OkStatus();
    SKIFF_ASSIGN_OR_RETURN(from_input_,
                           context_.Scratch<float>(SaturatingProduct({directions_, rows, width_})));
    SKIFF_ASSIGN_OR_RETURN(from_hidden_, context_.Scratch<float>(directions_ * batch_ * width_));

    // A layer has consumed its input before it writes any output, so all write to `out`.
    const float* x = args_.x.data<float>();
    for (int64_t layer = 0; layer < args_.num_layers; ++layer, x = args_.out.data<float>()) {
      const PackedMatrices& weights = packed_.layers[layer].input;
      const Gemm gemm{weights, rows, {from_input_, nullptr, &no_epilogue_}, width_, rows * width_};
      SKIFF_RETURN_IF_ERROR(gemm.Run(context_, x, weights.layout().depth, 0));
      context_.ParallelFor(directions_, rows * width_ * args_.hidden_size / 4,
                           [&](int64_t direction) { Recur(layer, direction); });
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadLengths() {
    SKIFF_ASSIGN_OR_RETURN(lengths_, context_.Scratch<int64_t>(batch_));
    for (int64_t i = 0; i < batch_; ++i) {
      lengths_[i] =
          args_.sequence_length != nullptr ? args_.sequence_length->at(i).integer() : steps_;
    }
    return absl::OkStatus();
  }

  void Recur(int64_t layer, int64_t direction) const {
    const int64_t size = args_.hidden_size;
    const int64_t state_offset = (layer * directions_ + direction) * batch_ * size;
    float* hidden = args_.state.front().data<float>() + state_offset;
    float* memory = args_.state.back().data<float>() + state_offset;
    float* from_hidden = from_hidden_ + direction * batch_ * width_;
    for (int64_t count = 0; count < steps_; ++count) {
      const int64_t step = direction == 0 ? count : steps_ - 1 - count;
      MultiplyRows(hidden, batch_, size, packed_.layers[layer].hidden, direction,
                   {from_hidden, nullptr, &no_epilogue_}, width_);
      for (int64_t i = 0; i < batch_; ++i) {
        const int64_t row = step * batch_ + i;
        float* out = args_.out.data<float>() + (row * directions_ + direction) * size;
        if (step >= lengths_[i]) {
          std::fill_n(out, size, 0.0F);
          continue;
        }
        StepCell(args_.mode, size, from_input_ + (direction * steps_ * batch_ + row) * width_,
                 from_hidden + i * width_, hidden + i * size, memory + i * size);
        std::copy_n(hidden + i * size, size, out);
      }
    }
  }

  CpuContext& context_;
  const RnnArgs& args_;
  const PackedRnn& packed_;
  const int64_t steps_;
  const int64_t batch_;
  const int64_t directions_;
  // The width of all the gates of one cell.
  const int64_t width_;
  const CpuEpilogue no_epilogue_;
  int64_t* lengths_ = nullptr;
  float* from_input_ = nullptr;
  float* from_hidden_ = nullptr;
};

}  // namespace

PackResult RnnPackCpu(const RnnArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const RnnWeights weights, RnnWeights::Of(args));
  auto packed = std::make_unique<PackedRnn>();
  for (int64_t first = 0; first < weights.cells(); first += weights.directions()) {
    PackedRnn::Layer& layer = packed->layers.emplace_back();
    for (const int part : {0, 1}) {
      PackedMatrices& matrices = part == 0 ? layer.input : layer.hidden;
      const int64_t depth = weights.matrix(first, part).dim(1);
      SKIFF_ASSIGN_OR_RETURN(
          matrices, PackedMatrices::Allocate(weights.directions(), depth, weights.gate_width()));
      for (int64_t direction = 0; direction < weights.directions(); ++direction) {
        matrices.Pack(direction, {.data = weights.matrix(first + direction, part).data<float>(),
                                  .depth_stride = 1,
                                  .column_stride = depth,
                                  .bias = OptionalFloats(weights.bias(first + direction, part))});
      }
    }
  }
  return packed;
}

absl::Status RnnCpu(CpuContext& context, const RnnArgs& args) {
  std::unique_ptr<const PackedWeights> fresh;
  if (args.packed == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, RnnPackCpu(args));
  }
  SKIFF_ASSIGN_OR_RETURN(const auto* packed,
                         PackedAs<PackedRnn>(fresh ? fresh.get() : args.packed));
  return RnnRun(context, args, *packed).Run();
}

}  // namespace skiff
