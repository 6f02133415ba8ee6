#include "core/ops/shapes/recurrent.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/shapes/expect.h"

namespace skiff {
namespace {

absl::Status CheckLengths(const TensorView* lengths, int64_t batch, int64_t steps) {
  SKIFF_RETURN_IF_ERROR(ExpectShape(lengths, {batch}, "sequence_length"));
  for (int64_t i = 0; lengths != nullptr && i < batch; ++i) {
    const int64_t length = lengths->at(i).integer();
    if (length < 0 || length > steps) {
      return InvalidArgument("sequence ", i, " has length ", length, ", not 0 to ", steps);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RnnWeights> RnnWeights::Of(const RnnArgs& args) {
  const RnnWeights weights(args);
  const int64_t count = std::ssize(args.weight_list);
  if (count != 2 * weights.cells() && count != 4 * weights.cells()) {
    return InvalidArgument(Counted(weights.cells(), "cell"), " take ", 2 * weights.cells(), " or ",
                           4 * weights.cells(), " weights, not ", count);
  }
  const int64_t gates = args.mode == RnnMode::kLstm ? 4 : args.mode == RnnMode::kGru ? 3 : 1;
  const int64_t width = gates * args.hidden_size;
  const int64_t features = args.weight_list[0].rank() == 2 ? args.weight_list[0].dim(1) : 0;
  for (int64_t cell = 0; cell < weights.cells(); ++cell) {
    const int64_t inputs =
        cell < weights.directions() ? features : weights.directions() * args.hidden_size;
    for (const int part : {0, 1}) {
      SKIFF_RETURN_IF_ERROR(ExpectShape(
          weights.matrix(cell, part), {width, part == 0 ? inputs : args.hidden_size}, "a matrix"));
      if (const TensorView* bias = weights.bias(cell, part)) {
        SKIFF_RETURN_IF_ERROR(ExpectShape(*bias, {width}, "a bias"));
      }
    }
  }
  return weights;
}

absl::Status RnnShape(const RnnArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const RnnWeights weights, RnnWeights::Of(args));
  const int64_t steps = args.x.dim(0);
  const int64_t batch = args.x.dim(1);
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.x, {steps, batch, weights.matrix(0, 0).dim(1)}, "x"));
  SKIFF_RETURN_IF_ERROR(CheckLengths(args.sequence_length, batch, steps));
  const size_t states = args.mode == RnnMode::kLstm ? 2 : 1;
  if (args.pre_state.size() != states || args.state.size() != states) {
    return InvalidArgument("mode ", NameOf(args.mode), " has ", Counted(states, "state"));
  }
  const Shape state_shape = {weights.cells(), batch, args.hidden_size};
  for (size_t i = 0; i < states; ++i) {
    SKIFF_RETURN_IF_ERROR(ExpectShape(args.pre_state[i], state_shape, "pre_state"));
    args.state[i].set_shape(state_shape);
  }
  return SetShape(args.out, Shape{steps, batch, weights.directions() * args.hidden_size});
}

absl::Status RecurFreelyShape(const RecurFreelyArgs& args) {
  const int64_t gates = args.cell == "LSTM" ? 4 : args.cell == "GRU" ? 3 : 1;
  const int64_t steps = args.products.dim(0);
  const int64_t ways = args.weights.dim(0);
  const int64_t batch = args.products.dim(2);
  const int64_t size = args.weights.dim(2);
  const int64_t wanted = ways * std::max<int64_t>(gates - 1, 1);
  if (ways < 1 || ways > 2 || std::ssize(args.activations) < wanted) {
    return InvalidArgument("it has ", Counted(ways, "direction"), " and ",
                           Counted(args.activations.size(), "activation"));
  }
  const Shape state = {ways, batch, size};
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.weights, {ways, gates * size, size}, "weights"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.products, {steps, ways, batch, gates * size}, "products"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.bias, {ways, gates * size}, "bias"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.first_hidden, state, "first_hidden"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.first_memory, state, "first_memory"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.peepholes, {ways, 3 * size}, "peepholes"));
  SKIFF_RETURN_IF_ERROR(CheckLengths(args.lengths, batch, steps));
  args.hidden.set_shape(state);
  args.memory.set_shape(state);
  return SetShape(args.out, Shape{steps, ways, batch, size});
}

}  // namespace skiff
