#include "core/formats/paddle/import_block.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/base/text.h"
#include "core/formats/paddle/import_op.h"
#include "core/graph/make_node.h"
#include "generated/args/math.h"

namespace skiff {
namespace {

// A graph under construction, within another.
struct Body {
  explicit Body(Variables& outer) : variables(graph, &outer) {}

  void AddInput(ValueId inner, ValueId outer) {
    graph.inputs.emplace_back("", Ints(), inner);
    arguments.push_back(outer);
  }
  void AddOutput(ValueId id) { graph.outputs.emplace_back("", Ints(), id); }
  DataType dtype(ValueId id) const { return graph.values[id].dtype; }

  Graph graph;
  Variables variables;
  // For each input of the graph, the value of the outer one that feeds it.
  ValueList arguments;
};

// The value of a variable on a path that never writes it. Paddle leaves that uninitialised.
absl::StatusOr<ValueId> AddUndefined(Graph& graph, DataType dtype) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor empty, DenseTensor::Zeros(dtype, {0}));
  const ValueId id = graph.AddConstant(std::move(empty));
  graph.values[id].is_undefined = true;
  return id;
}

Strings Flattened(absl::Span<const StoredSlot> slots) {
  Strings names;
  for (const StoredSlot& slot : slots) {
    names.insert(names.end(), slot.variables.begin(), slot.variables.end());
  }
  return names;
}

Strings Slot(const std::vector<StoredSlot>& slots, std::string_view name) {
  const auto slot = std::ranges::find(slots, name, &StoredSlot::name);
  return slot == slots.end() ? Strings() : slot->variables;
}

// PIR passes values in and out of blocks by position. A .pdmodel's blocks write variables of the
// enclosing one, as PIR's in-place ops also can; those become further results.
class ControlFlowImporter {
 public:
  ControlFlowImporter(const StoredProgram& program, const StoredOp& stored, const Origin& origin,
                      Variables& outer)
      : program_(program), stored_(stored), origin_(origin), outer_(outer), graph_(outer.graph()) {}

  absl::Status Import() {
    const bool is_select = stored_.type == "select_input";
    const size_t blocks = is_select ? 0 : stored_.type == "if" ? 2 : 1;
    if (stored_.blocks.size() != blocks)
      return DataLoss("it should have ", Counted(blocks, "block"));
    const Strings condition = ConditionVariables();
    if (condition.size() != 1) return DataLoss("it should have one condition");
    SKIFF_ASSIGN_OR_RETURN(condition_, outer_.Read(condition[0]));
    if (stored_.type == "while") return ImportLoop(condition[0]);
    return is_select ? ImportSelect() : ImportBranches();
  }

 private:
  // A variable that a loop hands from each iteration to the next.
  struct Carried {
    // The outer variable that takes the last value.
    std::string result;
    // In the outer graph; absent if the variable has no value before the loop.
    ValueId initial;
    // In the body; absent if it does not read the variable.
    ValueId input;
    ValueId next;
  };

  bool is_pir() const { return program_.format == Format::kPir; }

  Strings ConditionVariables() const {
    if (is_pir()) return stored_.inputs.empty() ? Strings() : stored_.inputs[0].variables;
    return Slot(stored_.inputs, stored_.type == "while"          ? "Condition"
                                : stored_.type == "select_input" ? "Mask"
                                                                 : "Cond");
  }

  // The variables that the bodies write, and that are seen outside them.
  Strings SharedWrites(std::initializer_list<const Body*> bodies) const {
    const Strings listed = Slot(stored_.outputs, "Out");
    const absl::flat_hash_set<std::string_view> outputs(listed.begin(), listed.end());
    absl::flat_hash_set<std::string_view> seen;
    Strings shared;
    for (const Body* body : bodies) {
      for (const std::string& name : body->variables.written()) {
        if ((outputs.contains(name) || outer_.Has(name)) && seen.insert(name).second) {
          shared.push_back(name);
        }
      }
    }
    return shared;
  }

  absl::Status ImportSelect() {
    const Strings choices = Slot(stored_.inputs, "X");
    if (choices.size() != 2) return Unimplemented("it has ", choices.size(), " inputs, not 2");
    Body yes(outer_);
    Body no(outer_);
    return AppendIf(yes, no, {choices[1]}, {choices[0]}, Slot(stored_.outputs, "Out"));
  }

  absl::Status ImportBranches() {
    for (const auto& [name, value] : stored_.attrs) {
      if (name == "is_scalar_condition" && !IsTruthy(value)) {
        return Unimplemented("attribute 'is_scalar_condition' is false");
      }
    }
    Body yes(outer_);
    Body no(outer_);
    SKIFF_RETURN_IF_ERROR(ImportBlock(program_, stored_.blocks[0], yes.variables));
    if (is_pir()) SKIFF_RETURN_IF_ERROR(ImportBlock(program_, stored_.blocks[1], no.variables));
    const Strings shared = SharedWrites({&yes, &no});
    const auto and_shared = [&](Strings names) {
      if (!is_pir()) names.clear();
      names.insert(names.end(), shared.begin(), shared.end());
      return names;
    };
    return AppendIf(yes, no, and_shared(stored_.blocks.front().results),
                    and_shared(stored_.blocks.back().results),
                    and_shared(Flattened(stored_.outputs)));
  }

  absl::Status AppendIf(Body& yes, Body& no, const Strings& from_yes, const Strings& from_no,
                        const Strings& results) {
    if (from_yes.size() != results.size() || from_no.size() != results.size()) {
      return DataLoss("each branch should give ", Counted(std::ssize(results), "result"));
    }
    for (size_t i = 0; i < results.size(); ++i) {
      const bool yes_has_it = yes.variables.Has(from_yes[i]);
      Body& first = yes_has_it ? yes : no;
      Body& second = yes_has_it ? no : yes;
      const std::string& name = (yes_has_it ? from_no : from_yes)[i];
      SKIFF_ASSIGN_OR_RETURN(const ValueId one,
                             first.variables.Read((yes_has_it ? from_yes : from_no)[i]));
      SKIFF_ASSIGN_OR_RETURN(const ValueId other,
                             second.variables.Has(name)
                                 ? second.variables.Read(name)
                                 : AddUndefined(second.graph, first.dtype(one)));
      if (first.dtype(one) != second.dtype(other)) {
        return Unimplemented(Quoted(results[i]), " is ", first.dtype(one), " in one branch and ",
                             second.dtype(other), " in the other");
      }
      first.AddOutput(one);
      second.AddOutput(other);
    }
    for (Body* body : {&yes, &no}) {
      for (const auto& capture : body->variables.captures())
        body->AddInput(capture.inner, capture.outer);
    }
    Append(kIfOp, {&yes, &no}, results);
    return absl::OkStatus();
  }

  absl::Status ImportLoop(const std::string& condition) {
    Body body(outer_);
    std::vector<Carried> carried;
    const StoredBlock& block = stored_.blocks[0];
    if (is_pir()) SKIFF_RETURN_IF_ERROR(BindArguments(body, carried));
    SKIFF_RETURN_IF_ERROR(ImportBlock(program_, block, body.variables));
    SKIFF_ASSIGN_OR_RETURN(const ValueId go_on,
                           body.variables.Read(is_pir() ? block.results[0] : condition));
    body.AddOutput(go_on);
    for (size_t i = 0; i < carried.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(carried[i].next, body.variables.Read(block.results[i + 1]));
    }

    absl::flat_hash_map<std::string, ValueId> unclaimed;
    for (const auto& capture : body.variables.captures()) unclaimed[capture.name] = capture.inner;
    for (const std::string& name : SharedWrites({&body})) {
      const auto input = unclaimed.extract(name);
      SKIFF_ASSIGN_OR_RETURN(const ValueId initial, outer_.Has(name) ? outer_.Read(name) : kAbsent);
      SKIFF_ASSIGN_OR_RETURN(const ValueId next, body.variables.Read(name));
      carried.push_back({name, initial, input ? input.mapped() : kAbsent, next});
    }

    const std::vector<int> uses = body.graph.CountUses();
    Strings results;
    for (const Carried& variable : carried) {
      SKIFF_RETURN_IF_ERROR(
          Carry(variable, variable.input != kAbsent && uses[variable.input] > 0, body));
      results.push_back(variable.result);
    }
    for (const auto& capture : body.variables.captures()) {
      if (unclaimed.contains(capture.name)) body.AddInput(capture.inner, capture.outer);
    }
    Append(kWhileOp, {&body}, results);
    return absl::OkStatus();
  }

  absl::Status BindArguments(Body& body, std::vector<Carried>& carried) {
    const StoredBlock& block = stored_.blocks[0];
    SKIFF_ASSIGN_OR_RETURN(const ValueList initial,
                           outer_.Read(Flattened(absl::MakeConstSpan(stored_.inputs).subspan(1))));
    const Strings results = Flattened(stored_.outputs);
    if (block.arguments.size() != initial.size() || results.size() != initial.size() ||
        block.results.size() != initial.size() + 1) {
      return DataLoss("its operands, arguments and results do not match in number");
    }
    for (size_t i = 0; i < initial.size(); ++i) {
      const ValueId input = body.graph.AddValue(graph_.values[initial[i]].dtype, kUnknownRank);
      body.variables.Write(block.arguments[i], input);
      carried.push_back({results[i], initial[i], input, kAbsent});
    }
    return absl::OkStatus();
  }

  // Exporters start a variable that only the loop defines with a number of any dtype.
  absl::Status Carry(Carried variable, bool is_read, Body& body) {
    const DataType dtype = body.dtype(variable.next);
    if (variable.initial == kAbsent) {
      SKIFF_ASSIGN_OR_RETURN(variable.initial, AddUndefined(graph_, dtype));
    } else if (const DataType before = graph_.values[variable.initial].dtype; before != dtype) {
      if (is_read) {
        return Unimplemented(Quoted(variable.result), " changes from ", before, " to ", dtype);
      }
      SKIFF_ASSIGN_OR_RETURN(
          const Results cast,
          AppendNode(graph_, kCastOp, {ValueList{variable.initial}, dtype}, origin_));
      variable.initial = cast[0][0];
    }
    if (variable.input == kAbsent) variable.input = body.graph.AddValue(dtype, kUnknownRank);
    body.AddInput(variable.input, variable.initial);
    body.AddOutput(variable.next);
    return absl::OkStatus();
  }

  // `results` take the last outputs of the first body.
  void Append(const OpSpec& op, std::initializer_list<Body*> bodies, const Strings& results) {
    Node node{&op, Arguments(op.inputs.size()), Results(1), origin_};
    for (Argument& argument : node.arguments) argument.emplace<ValueList>();
    node.arguments[0] = ValueList{condition_};
    for (Body* body : bodies) {
      node.arguments[1 + node.bodies.size()] = body->arguments;
      node.has_side_effects |= body->graph.HasSideEffects();
      node.bodies.push_back(std::move(body->graph));
    }
    const Graph& body = node.bodies[0];
    const auto outputs = absl::MakeConstSpan(body.outputs).last(results.size());
    for (size_t i = 0; i < results.size(); ++i) {
      node.outputs[0].push_back(graph_.AddValue(body.values[outputs[i].value].dtype, kUnknownRank));
      outer_.Write(results[i], node.outputs[0].back());
    }
    graph_.nodes.push_back(std::move(node));
  }

  const StoredProgram& program_;
  const StoredOp& stored_;
  const Origin& origin_;
  Variables& outer_;
  Graph& graph_;
  ValueId condition_ = kAbsent;
};

}  // namespace

std::string_view ControlFlowName(Format format, std::string_view type) {
  if (type == "while") return kWhileOp.name;
  const bool branches =
      format == Format::kPir ? type == "if" : type == "conditional_block" || type == "select_input";
  return branches ? kIfOp.name : "";
}

absl::Status ImportBlock(const StoredProgram& program, const StoredBlock& block,
                         Variables& variables) {
  for (size_t position = 0; position < block.ops.size(); ++position) {
    const StoredOp& stored = block.ops[position];
    const Origin origin = OriginOf(program, stored, position);
    const absl::Status status =
        ControlFlowName(program.format, stored.type).empty()
            ? ImportOp(program, stored, origin, variables)
            : ControlFlowImporter(program, stored, origin, variables).Import();
    if (!status.ok()) return WithContext(status, origin.ToString());
  }
  return absl::OkStatus();
}

}  // namespace skiff
