// Lets a schema's expressions see a graph, and add to it.
#ifndef SKIFF_CORE_GRAPH_GRAPH_ENVIRONMENT_H_
#define SKIFF_CORE_GRAPH_GRAPH_ENVIRONMENT_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/ops/evaluate.h"

namespace skiff {

// Adds an op to a graph, or whatever stands in for it, and returns its results.
using OpEmitter = std::function<absl::StatusOr<Results>(const OpSpec& op, Arguments arguments)>;

// Has the built-in functions, and every op as a function if it is given an emitter.
class GraphEnvironment : public Environment {
 public:
  explicit GraphEnvironment(Graph& graph, OpEmitter emit = nullptr)
      : graph_(graph), emit_(std::move(emit)) {}

  // A later definition hides an earlier one. `name` must outlive the environment.
  void Define(std::string_view name, Argument value) {
    names_.emplace_back(name, std::move(value));
  }
  // Says whose schema the expressions are from, which decides the op that a name means. Until then
  // it is a built-in one's.
  void SpeakFor(const OpSpec& op) { author_ = &op; }
  // Also speaks for `op`.
  void DefineArguments(const OpSpec& op, const Arguments& arguments);

  absl::StatusOr<Argument> Lookup(std::string_view name) override;
  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override;
  absl::StatusOr<Argument> TensorList(std::vector<Argument> members) override;

 private:
  Graph& graph_;
  OpEmitter emit_;
  const OpSpec* author_ = nullptr;
  std::vector<std::pair<std::string_view, Argument>> names_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_GRAPH_ENVIRONMENT_H_
