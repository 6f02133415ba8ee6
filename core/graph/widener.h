#ifndef SKIFF_CORE_GRAPH_WIDENER_H_
#define SKIFF_CORE_GRAPH_WIDENER_H_

#include "absl/container/flat_hash_map.h"
#include "core/graph/graph_environment.h"

namespace skiff {

// Lets a model file use ops on narrower dtypes than they take, by casting before and after them.
//
// A float that has been computed wide stays so for the ops that follow, and is rounded only where
// it leaves the graph or its body. So a float16 model fuses and runs as its float32 twin does.
class Widener {
 public:
  enum class Reach {
    // Half-precision floats, for the ops that do not take them.
    kHalvesIfNeeded,
    // Integers too, to a dtype that holds them exactly; and halves for any arithmetic, which could
    // overflow in them.
    kAll,
  };

  Widener(Graph& graph, Reach reach) : graph_(graph), reach_(reach) {}

  // Has `emit` add the op and any casts. The results have the dtypes that they would have had.
  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments, const OpEmitter& emit);

 private:
  // The dtype in which the op should take its inputs of one type variable, if not in their own.
  std::optional<DataType> WideTypeFor(const OpSpec& op, const Arguments& arguments,
                                      int type_var) const;
  absl::StatusOr<ValueId> Widen(ValueId id, DataType wide, const OpEmitter& emit);

  Graph& graph_;
  Reach reach_;
  // For a narrow float, the same value in float32.
  absl::flat_hash_map<ValueId, ValueId> twins_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_WIDENER_H_
