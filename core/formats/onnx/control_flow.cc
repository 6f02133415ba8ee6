#include "core/formats/onnx/control_flow.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/base/text.h"
#include "core/formats/onnx/import_ops.h"
#include "core/formats/onnx/types.h"

namespace skiff::onnx {
namespace {

// A graph that a function's caller passes would see the caller's names, so it must be the op's own.
absl::StatusOr<const Program*> BodyOf(const Op& op, std::string_view name) {
  const auto found = std::ranges::find(op.attributes(), name, &Attribute::name);
  if (found != op.attributes().end() && found->has_body()) return &found->body();
  return Unimplemented("attribute '", name, "' does not hold a graph");
}

// The body's `inputs` come first among its names.
absl::StatusOr<ValueList> ImportBody(const Program& body, const ValueList& inputs, Scope& outer,
                                     GraphMaker& maker) {
  if (body.inputs_size() < std::ssize(inputs)) {
    return DataLoss("its body should take ", Counted(std::ssize(inputs), "input"));
  }
  Scope scope(outer, maker);
  SKIFF_RETURN_IF_ERROR(scope.AddWeights(body));
  for (int i = 0; i < std::ssize(inputs); ++i) scope.Write(body.inputs(i).name(), inputs[i]);
  return ImportProgram(body, scope);
}

absl::Status WriteResults(const Op& op, const ValueList& results, Scope& scope) {
  if (op.outputs_size() > std::ssize(results)) {
    return DataLoss("it has ", Counted(op.outputs_size(), "output"), ", but its body gives ",
                    results.size());
  }
  for (int i = 0; i < op.outputs_size(); ++i) scope.Write(op.outputs(i), results[i]);
  return absl::OkStatus();
}

Node NodeOf(const OpSpec& op, ValueId condition, GraphMaker& maker) {
  Node node{&op, Arguments(op.inputs.size()), Results(1), maker.origin()};
  for (Argument& argument : node.arguments) argument.emplace<ValueList>();
  std::get<ValueList>(node.arguments[0]).push_back(condition);
  return node;
}

// `arguments` are for the inputs that the body has so far.
void AddBody(Node& node, GraphMaker& body, ValueList arguments, const ValueList& outputs) {
  std::ranges::copy(body.AddCapturesAsInputs(), std::back_inserter(arguments));
  node.arguments[1 + node.bodies.size()] = std::move(arguments);
  for (const ValueId id : outputs) body.graph().outputs.emplace_back("", Ints(), id);
  node.has_side_effects |= body.graph().HasSideEffects();
  node.bodies.push_back(std::move(body.graph()));
}

absl::Status ImportIf(const Op& op, Scope& scope) {
  SKIFF_ASSIGN_OR_RETURN(const Program* yes, BodyOf(op, "then_branch"));
  SKIFF_ASSIGN_OR_RETURN(const Program* no, BodyOf(op, "else_branch"));
  if (op.inputs_size() != 1) return DataLoss("it should have one condition");
  SKIFF_ASSIGN_OR_RETURN(const ValueId condition, scope.Require(op.inputs(0)));
  GraphMaker& maker = scope.maker();
  if (const DenseTensor* known = maker.graph().constant(condition);
      known != nullptr && known->size() == 1) {
    SKIFF_ASSIGN_OR_RETURN(const ValueList results,
                           ImportBody(known->at(0).real() != 0 ? *yes : *no, {}, scope, maker));
    return WriteResults(op, results, scope);
  }

  if (yes->outputs_size() != no->outputs_size()) return DataLoss("its branches differ in outputs");
  Node node = NodeOf(kIfOp, condition, maker);
  for (const Program* branch : {yes, no}) {
    GraphMaker body = maker.Body();
    SKIFF_ASSIGN_OR_RETURN(const ValueList outputs, ImportBody(*branch, {}, scope, body));
    AddBody(node, body, {}, outputs);
  }
  for (int i = 0; i < yes->outputs_size(); ++i) {
    const Value& one = node.bodies[0].values[node.bodies[0].outputs[i].value];
    const Value& other = node.bodies[1].values[node.bodies[1].outputs[i].value];
    if (one.dtype != other.dtype) {
      return DataLoss("output ", i, " is ", one.dtype, " in one branch and ", other.dtype,
                      " in the other");
    }
    node.outputs[0].push_back(
        maker.graph().AddValue(one.dtype, one.rank == other.rank ? one.rank : kUnknownRank));
  }
  return WriteResults(op, maker.graph().nodes.emplace_back(std::move(node)).outputs[0], scope);
}

// A Loop or a Scan: it counts its passes, hands states from each to the next, and stacks the
// further outputs of its body.
class LoopImporter {
 public:
  LoopImporter(const Op& op, Scope& scope) : op_(op), scope_(scope), outer_(scope.maker()) {}

  absl::Status ImportLoop() {
    if (op_.inputs_size() < 2) return DataLoss("it should have a count and a condition");
    SKIFF_ASSIGN_OR_RETURN(const ValueId count, scope_.Read(op_.inputs(0)));
    SKIFF_ASSIGN_OR_RETURN(const ValueId condition, scope_.Read(op_.inputs(1)));
    if (count != kAbsent) {
      SKIFF_ASSIGN_OR_RETURN(count_,
                             outer_.Compute("reshape(x, shape = [])", {{"x", ValueList{count}}}));
    }
    heeds_condition_ = condition != kAbsent || count == kAbsent;
    takes_counter_ = true;
    SKIFF_ASSIGN_OR_RETURN(states_.emplace_back(),
                           condition != kAbsent
                               ? condition
                               : outer_.Compute("full(shape = [], value = 1, dtype = 'bool')"));
    SKIFF_RETURN_IF_ERROR(ReadInputs(2, op_.inputs_size(), states_));
    SKIFF_ASSIGN_OR_RETURN(const ValueList results, Import());
    return WriteResults(op_, {results.begin() + 1, results.end()}, scope_);
  }

  absl::Status ImportScan() {
    SKIFF_ASSIGN_OR_RETURN(const Argument stated, scope_.ValueOf(op_, "num_scan_inputs"));
    const int64_t scanned = AsNumber(stated).value_or(0).integer();
    if (scanned < 1 || scanned > op_.inputs_size()) {
      return DataLoss("it cannot scan ", Counted(scanned, "input"));
    }
    const int first = op_.inputs_size() - static_cast<int>(scanned);
    SKIFF_RETURN_IF_ERROR(ReadInputs(0, first, states_));
    SKIFF_RETURN_IF_ERROR(ReadInputs(first, op_.inputs_size(), scanned_));
    SKIFF_ASSIGN_OR_RETURN(const int64_t axis, Setting("scan_input_axes", 0));
    SKIFF_ASSIGN_OR_RETURN(count_, outer_.Compute("gather(shape64(x), axis)",
                                                  {{"x", ValueList{scanned_[0]}}, {"axis", axis}}));
    SKIFF_ASSIGN_OR_RETURN(const ValueList results, Import());
    return WriteResults(op_, results, scope_);
  }

 private:
  absl::Status ReadInputs(int first, int end, ValueList& ids) {
    for (int i = first; i < end; ++i) {
      SKIFF_ASSIGN_OR_RETURN(ids.emplace_back(), scope_.Require(op_.inputs(i)));
    }
    return absl::OkStatus();
  }

  // One member of an attribute of Scan's, all of which are zero by default.
  absl::StatusOr<int64_t> Setting(std::string_view name, size_t index) {
    SKIFF_ASSIGN_OR_RETURN(const Argument stated, scope_.ValueOf(op_, name));
    if (IsNone(stated)) return 0;
    const auto* list = std::get_if<Ints>(&stated);
    if (list != nullptr && index < list->size()) return (*list)[index];
    return DataLoss("attribute '", name, "' has no member ", index);
  }

  // The last states, and then the stacks.
  //
  // Ops may need the ranks of the states, so those are first taken never to change. A second try
  // doubles the time, which is why loops deep within others make only one.
  absl::StatusOr<ValueList> Import() {
    constexpr int kDeepestToRetry = 2;
    int& depth = scope_.import().loop_depth;
    const absl::Cleanup leave = [&] { --depth; };
    if (++depth <= kDeepestToRetry) {
      absl::StatusOr<ValueList> results = Try(/*keeps_ranks=*/true);
      if (!absl::IsAborted(results.status())) return results;
    }
    return Try(/*keeps_ranks=*/false);
  }

  // Fails with kAborted if a rank that was taken to stay does not.
  absl::StatusOr<ValueList> Try(bool keeps_ranks) {
    SKIFF_ASSIGN_OR_RETURN(const Program* program, BodyOf(op_, "body"));
    GraphMaker body = outer_.Body();
    body.origin() = outer_.origin();
    // Each is carried from pass to pass: the counter, the states, and an array for each stack.
    ValueList firsts;
    const auto carry = [&](ValueId first, bool keeps_rank) {
      const Value& value = outer_.graph().values[firsts.emplace_back(first)];
      const ValueId id = body.graph().AddValue(value.dtype, keeps_rank ? value.rank : kUnknownRank);
      return body.graph().inputs.emplace_back("", Ints(), id).value;
    };
    SKIFF_ASSIGN_OR_RETURN(const ValueId zero,
                           outer_.Compute("full(shape = [], value = 0, dtype = 'int64')"));
    const ValueList counter = {carry(zero, true)};
    ValueList inputs = takes_counter_ ? counter : ValueList();
    for (const ValueId state : states_) inputs.push_back(carry(state, keeps_ranks));
    SKIFF_RETURN_IF_ERROR(AppendSlices(body, counter, inputs));

    SKIFF_ASSIGN_OR_RETURN(const ValueList outputs, ImportBody(*program, inputs, scope_, body));
    if (outputs.size() < states_.size()) return DataLoss("its body gives too few outputs");
    ValueList nexts(2);
    SKIFF_ASSIGN_OR_RETURN(nexts[1], body.Compute("add(i, 1)", {{"i", counter}}));
    const ValueId count = count_ == kAbsent ? kAbsent : body.Capture(outer_.graph(), count_);
    SKIFF_ASSIGN_OR_RETURN(nexts[0], GoesOn(body, nexts[1], count, outputs));
    for (size_t i = 0; i < states_.size(); ++i) {
      const Value& before = body.graph().values[body.graph().inputs[1 + i].value];
      const Value& after = body.graph().values[nexts.emplace_back(outputs[i])];
      if (before.dtype != after.dtype) {
        return DataLoss("a state changes from ", before.dtype, " to ", after.dtype);
      }
      if (before.rank != kUnknownRank && before.rank != after.rank) return absl::AbortedError("");
    }
    std::vector<Value> members;
    for (const ValueId id : absl::MakeConstSpan(outputs).subspan(states_.size())) {
      const DataType dtype = members.emplace_back(body.graph().values[id]).dtype;
      SKIFF_ASSIGN_OR_RETURN(const ValueId empty,
                             outer_.Compute("create_array(dtype = dtype)", {{"dtype", dtype}}));
      SKIFF_ASSIGN_OR_RETURN(
          nexts.emplace_back(),
          body.Compute(
              "array_write(array, x, i = i)",
              {{"array", ValueList{carry(empty, false)}}, {"x", ValueList{id}}, {"i", counter}}));
    }

    SKIFF_ASSIGN_OR_RETURN(const ValueId starts, GoesOn(outer_, zero, count_, states_));
    Node node = NodeOf(kWhileOp, starts, outer_);
    for (const Port& input : body.graph().inputs) {
      const Value& value = body.graph().values[input.value];
      node.outputs[0].push_back(outer_.graph().AddValue(value.dtype, value.rank));
    }
    AddBody(node, body, firsts, nexts);
    const ValueList& lasts = outer_.graph().nodes.emplace_back(std::move(node)).outputs[0];
    return WithStacks({lasts.begin() + 1, lasts.end()}, members, *program);
  }

  absl::Status AppendSlices(GraphMaker& body, const ValueList& counter, ValueList& inputs) {
    for (size_t i = 0; i < scanned_.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(const int64_t axis, Setting("scan_input_axes", i));
      SKIFF_ASSIGN_OR_RETURN(const int64_t backward, Setting("scan_input_directions", i));
      SKIFF_ASSIGN_OR_RETURN(
          inputs.emplace_back(),
          body.Compute("gather(x, backward ? subtract(-1, i) : i, axis = axis)",
                       {{"x", ValueList{body.Capture(outer_.graph(), scanned_[i])}},
                        {"i", counter},
                        {"axis", axis},
                        {"backward", backward}}));
    }
    return absl::OkStatus();
  }

  // Whether there is a pass numbered `counter`. A Loop's condition is the first of its `states`.
  absl::StatusOr<ValueId> GoesOn(GraphMaker& maker, ValueId counter, ValueId count,
                                 const ValueList& states) const {
    return maker.Compute(
        "!count ? wish : wish ? logical_and(wish, less_than(i, count)) : less_than(i, count)",
        {{"i", ValueList{counter}},
         {"count", count == kAbsent ? ValueList() : ValueList{count}},
         {"wish", heeds_condition_ ? ValueList{states[0]} : ValueList()}});
  }

  // Replaces the arrays that end `results`. With no passes, only the file can tell a stack's shape.
  absl::StatusOr<ValueList> WithStacks(ValueList results, const std::vector<Value>& members,
                                       const Program& program) {
    for (size_t i = 0; i < members.size(); ++i) {
      const int position = static_cast<int>(states_.size() + i);
      const int rank = members[i].rank;
      Ints empty = InfoOf(program.outputs(position)).value_or(TensorInfo()).shape;
      if (rank != kUnknownRank) empty.resize(rank);
      std::ranges::replace(empty, int64_t{-1}, 0);
      SKIFF_ASSIGN_OR_RETURN(const int64_t axis, Setting("scan_output_axes", i));
      SKIFF_ASSIGN_OR_RETURN(const int64_t backward, Setting("scan_output_directions", i));
      SKIFF_ASSIGN_OR_RETURN(
          results[position],
          outer_.Compute("stack_array(array, axis = axis, empty = empty, member_rank = rank)",
                         {{"array", ValueList{results[position]}},
                          {"axis", axis},
                          {"empty", empty},
                          {"rank", int64_t{rank}}}));
      if (backward == 0) continue;
      SKIFF_ASSIGN_OR_RETURN(results[position],
                             outer_.Compute("flip(x, axis = [axis])",
                                            {{"x", ValueList{results[position]}}, {"axis", axis}}));
    }
    return results;
  }

  const Op& op_;
  Scope& scope_;
  GraphMaker& outer_;
  // The most passes, if there is a limit.
  ValueId count_ = kAbsent;
  bool heeds_condition_ = false;
  bool takes_counter_ = false;
  ValueList states_;
  ValueList scanned_;
};

}  // namespace

absl::Status ImportControlFlow(const Op& op, ControlFlow kind, Scope& scope) {
  switch (kind) {
    case ControlFlow::kIf:
      return ImportIf(op, scope);
    case ControlFlow::kLoop:
      return LoopImporter(op, scope).ImportLoop();
    case ControlFlow::kScan:
      return LoopImporter(op, scope).ImportScan();
    case ControlFlow::kNone:
      break;
  }
  return Unimplemented("unknown op");
}

}  // namespace skiff::onnx
