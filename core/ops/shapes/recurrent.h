#ifndef SKIFF_CORE_OPS_SHAPES_RECURRENT_H_
#define SKIFF_CORE_OPS_SHAPES_RECURRENT_H_

#include "generated/args/recurrent.h"

namespace skiff {

// Finds the weights of an `rnn`. A cell is one direction of one layer.
class RnnWeights {
 public:
  // Checks their number and their shapes.
  static absl::StatusOr<RnnWeights> Of(const RnnArgs& args);

  int64_t directions() const { return directions_; }
  int64_t cells() const { return cells_; }
  // The rows of each matrix: hidden_size for each gate.
  int64_t gate_width() const { return list_[0].dim(0); }

  // `part` is 0 for the input's and 1 for the hidden state's.
  const TensorView& matrix(int64_t cell, int part) const { return list_[2 * cell + part]; }
  const TensorView* bias(int64_t cell, int part) const {
    return std::ssize(list_) > 2 * cells_ ? &list_[2 * (cells_ + cell) + part] : nullptr;
  }

 private:
  explicit RnnWeights(const RnnArgs& args)
      : list_(args.weight_list),
        directions_(args.is_bidirec ? 2 : 1),
        cells_(args.num_layers * directions_) {}

  TensorList list_;
  int64_t directions_;
  int64_t cells_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_RECURRENT_H_
