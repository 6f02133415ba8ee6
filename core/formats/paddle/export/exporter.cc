#include "core/formats/paddle/export/exporter.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/formats/paddle/export/draft.h"
#include "core/formats/paddle/export/write_control_flow.h"

namespace skiff {
namespace {

class Exporter {
 public:
  Exporter(Format format, WeightTable& weights, ConstantFolder fold)
      : weights_(weights), draft_(format, weights, fold) {}

  absl::StatusOr<WrittenProgram> Export(Graph graph) {
    const ValueList arguments = AddInputs(graph);
    for (const Port& output : graph.outputs) names_.try_emplace(output.name, kAbsent);
    for (const auto& [name, input] : names_) {
      if (input != kAbsent || !IsWeight(graph, name)) weights_.Reserve(name);
    }
    // Unused weights too, so that the weights file stays the one that was loaded.
    for (const Value& value : graph.values) {
      if (value.name.empty()) continue;
      draft_.graph().values.push_back(value);
      SKIFF_RETURN_IF_ERROR(draft_.VariableOf(LastValue()).status());
    }
    graph.outputs = WithoutOffsets(graph.outputs);
    RemoveDeadCode(graph);
    SKIFF_ASSIGN_OR_RETURN(const ValueList results, Inline(graph, arguments));
    SKIFF_RETURN_IF_ERROR(CheckAllWasExpressed());

    std::vector<std::pair<std::string, ValueId>> outputs;
    for (size_t i = 0; i < results.size(); ++i) {
      const std::string& name = graph.outputs[i].name;
      SKIFF_ASSIGN_OR_RETURN(const ValueId id, WithContext(OutputVariable(name, results[i]),
                                                           "output " + Quoted(name)));
      outputs.emplace_back(name, id);
    }
    WrittenProgram program = draft_.Finish();
    program.outputs = std::move(outputs);
    for (const Port& input : WithoutOffsets(graph.inputs)) {
      program.inputs.push_back(names_[input.name]);
      program.variables[program.inputs.back()].lod_level = input.lod_level;
    }
    return program;
  }

 private:
  Value& value(ValueId id) { return draft_.graph().values[id]; }
  ValueId LastValue() { return static_cast<ValueId>(draft_.graph().values.size() - 1); }

  static bool IsWeight(const Graph& graph, const std::string& name) {
    return std::ranges::count(graph.values, name, &Value::name) > 0;
  }

  static std::vector<Port> WithoutOffsets(const std::vector<Port>& ports) {
    std::vector<Port> tensors;
    for (size_t i = 0; i < ports.size(); i += 1 + ports[i].lod_level) tensors.push_back(ports[i]);
    return tensors;
  }

  ValueList AddInputs(const Graph& graph) {
    ValueList arguments;
    for (int offsets_left = 0; const Port& input : graph.inputs) {
      const Value& source = graph.values[input.value];
      const ValueId id = arguments.emplace_back(draft_.AddVariable(source.dtype, source.rank));
      if (offsets_left-- > 0) {
        draft_.MarkAsLod(id);
        continue;
      }
      offsets_left = input.lod_level;
      names_[input.name] = id;
      value(id).name = input.name;
      // A .pdmodel's input without sizes is 0-D to Paddle 3.
      if (draft_.format() == Format::kPir) value(id).rank = static_cast<int>(input.shape.size());
      if (value(id).rank != kUnknownRank) value(id).declared_shape = input.shape;
    }
    return arguments;
  }

  // In a .pdmodel an output's name is that of its variable.
  absl::StatusOr<ValueId> OutputVariable(const std::string& name, ValueId result) {
    SKIFF_ASSIGN_OR_RETURN(ValueId id, draft_.VariableOf(result));
    if (draft_.format() == Format::kPir || value(id).name == name) return id;
    if (names_[name] != kAbsent) {
      if (copies_[name] == result) return names_[name];
      return InvalidArgument("in a .pdmodel, it cannot share its name with another tensor");
    }
    if (!value(id).name.empty()) {
      SKIFF_ASSIGN_OR_RETURN(id, WriteCopy(draft_, id));
    }
    value(id).name = name;
    copies_[name] = result;
    return names_[name] = id;
  }

  // Writes the nodes of `graph` into the open block, and returns its results.
  absl::StatusOr<ValueList> Inline(const Graph& graph, const ValueList& arguments) {
    ValueList values(graph.values.size(), kAbsent);
    for (size_t i = 0; i < arguments.size(); ++i) values[graph.inputs[i].value] = arguments[i];
    const auto translate = [&](ValueId id) {
      if (values[id] != kAbsent) return values[id];
      draft_.graph().values.push_back(graph.values[id]);
      return values[id] = LastValue();
    };
    for (const Node& source : graph.nodes) {
      Node node{source.op, source.arguments, {}, source.origin};
      for (Argument& argument : node.arguments) {
        if (auto* ids = std::get_if<ValueList>(&argument))
          std::ranges::transform(*ids, ids->begin(), translate);
      }
      // Values that say what is known of the results. They take their place if the node fails.
      for (ValueList ids : source.outputs) {
        std::ranges::transform(ids, ids.begin(), translate);
        for (const ValueId id : ids) TrustDeclaration(value(id));
        node.outputs.push_back(std::move(ids));
      }
      const absl::StatusOr<Results> results = Write(node, source);
      if (absl::IsUnimplemented(results.status())) {
        inexpressible_.try_emplace(source.origin.label, results.status().message());
        continue;
      }
      SKIFF_RETURN_IF_ERROR(WithContext(results.status(), source.origin.ToString()));
      for (size_t i = 0; i < source.outputs.size(); ++i) {
        for (size_t j = 0; j < source.outputs[i].size(); ++j) {
          ValueId& id = values[source.outputs[i][j]];
          Declare(value((*results)[i][j]), value(id));
          id = (*results)[i][j];
        }
      }
    }
    ValueList results;
    for (const Port& output : graph.outputs) results.push_back(translate(output.value));
    return results;
  }

  absl::StatusOr<Results> Write(const Node& node, const Node& source) {
    if (!node.is_control_flow()) return draft_.Emit(*node.op, node.arguments, CountsOf(node));
    SKIFF_ASSIGN_OR_RETURN(const ValueList results,
                           node.op == &kCallOp
                               ? InlineCall(source, node.input(0))
                               : WriteControlFlow(draft_, node, source.bodies,
                                                  std::bind_front(&Exporter::Inline, this)));
    return Results{results};
  }

  absl::StatusOr<ValueList> InlineCall(const Node& call, const ValueList& arguments) {
    if (call.callee_source == nullptr) {
      return InvalidArgument("the model that it calls was loaded without keep_source");
    }
    SKIFF_ASSIGN_OR_RETURN(Graph callee, call.callee_source());
    RemoveDeadCode(callee);
    ++call_depth_;
    absl::StatusOr<ValueList> results = Inline(callee, arguments);
    --call_depth_;
    return results;
  }

  // A file's word gives the ranks that the schemas do not prove. Its sizes need not hold for the
  // inputs that another graph passes.
  void TrustDeclaration(Value& value) const {
    if (!value.declared_shape) return;
    const int rank = static_cast<int>(value.declared_shape->size());
    if (value.rank == kUnknownRank && rank <= kMaxRank) value.rank = rank;
    if (value.rank != rank || call_depth_ > 0) return value.declared_shape.reset();
    for (int64_t& size : *value.declared_shape) size = std::max<int64_t>(size, -1);
  }

  static void Declare(Value& result, const Value& known) {
    if (result.constant || result.declared_shape) return;
    if (result.rank == kUnknownRank) result.rank = known.rank;
    if (result.rank == known.rank) result.declared_shape = known.declared_shape;
  }

  absl::Status CheckAllWasExpressed() const {
    if (inexpressible_.empty()) return absl::OkStatus();
    const auto describe = [](std::string* text, const auto& entry) {
      absl::StrAppend(text, entry.first, " (", entry.second, ")");
    };
    return Unimplemented(draft_.format() == Format::kPir ? "a .json" : "a .pdmodel",
                         " program cannot express ", Counted(std::ssize(inexpressible_), "op"),
                         " of the model: ", absl::StrJoin(inexpressible_, "; ", describe));
  }

  WeightTable& weights_;
  Draft draft_;
  // The variable of each input and output, once it has one.
  std::map<std::string, ValueId> names_;
  // The value that each named output was made from.
  std::map<std::string, std::optional<ValueId>> copies_;
  // Each op that could not be written, and the first reason.
  std::map<std::string, std::string> inexpressible_;
  int call_depth_ = 0;
};

}  // namespace

absl::StatusOr<WrittenProgram> Export(Graph graph, Format format, WeightTable& weights,
                                      ConstantFolder fold) {
  return Exporter(format, weights, fold).Export(std::move(graph));
}

}  // namespace skiff
