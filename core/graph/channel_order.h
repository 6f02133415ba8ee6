// Images run channels-last, whatever order their model has. Errors are put back in the model's.
#ifndef SKIFF_CORE_GRAPH_CHANNEL_ORDER_H_
#define SKIFF_CORE_GRAPH_CHANNEL_ORDER_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/ops/op_call.h"

namespace skiff {

inline constexpr int kImageRank = 4;
inline constexpr std::array<int64_t, kImageRank> kToChannelsLast = {0, 2, 3, 1};
// Also says where each channels-first axis stands in channels-last.
inline constexpr std::array<int64_t, kImageRank> kToChannelsFirst = {0, 3, 1, 2};

// The order in which `op` with these arguments puts its input's axes. Null unless that is all it
// does.
const Ints* PermutationOf(const OpSpec& op, const Arguments& arguments);

// Whether `op` with these arguments is a transpose by `perm`.
bool IsTranspose(const OpSpec& op, const Arguments& arguments, IntList perm);

// Makes an attribute that names axes name `to[axis]` instead. False if it names none of an image's.
bool MoveAxes(Argument& attr, IntList to);

// The tensors of each input of a call of `node`, with their shapes as the model has them.
std::vector<std::vector<TensorView>> InputsInModelOrder(const Node& node, const OpCall& call);

// The `failure` of that call, with any shapes and axes as the model has them.
absl::Status InModelOrder(const absl::Status& failure, const Node& node, const OpCall& call);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_CHANNEL_ORDER_H_
