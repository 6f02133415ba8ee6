#include "core/formats/paddle/export/draft.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <utility>

#include "core/base/status.h"
#include "core/formats/paddle/export/write_op.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/make_node.h"
#include "generated/args/creation.h"
#include "generated/args/math.h"

namespace skiff {
namespace {

using Kind = WrittenVariable::Kind;

constexpr int64_t kMaxLiteralSize = 64;

// Whether a constant is spelled out in the program, as sizes and axes are, rather than stored among
// the weights. Both formats pass its elements through a finite double.
bool IsLiteral(const Value& value) {
  if (!value.constant || !value.name.empty()) return false;
  const DenseTensor& tensor = *value.constant;
  const bool holds_indices =
      tensor.dtype() == DataType::kInt32 || tensor.dtype() == DataType::kInt64;
  if (tensor.size() > (holds_indices ? kMaxLiteralSize : 1)) return false;
  return std::ranges::all_of(std::views::iota(int64_t{0}, tensor.size()), [&](int64_t i) {
    const Scalar element = tensor.at(i);
    if (tensor.dtype() == DataType::kInt64 && tensor.rank() == 1 && tensor.size() > 1) return true;
    return !std::isnan(element.real()) && Scalar(element.real()).integer() == element.integer();
  });
}

}  // namespace

absl::StatusOr<Results> Draft::Emit(const OpSpec& op, Arguments arguments, IntList counts) {
  SKIFF_ASSIGN_OR_RETURN(const Node node, MakeNode(graph_, op, std::move(arguments), counts));
  if (Fold(node)) return node.outputs;
  if (op.internal && !node.Uses().empty() &&
      std::ranges::all_of(node.Uses(), std::bind_front(&Draft::IsLod, this))) {
    for (const ValueId id : std::views::join(node.outputs)) MarkAsLod(id);
    return node.outputs;
  }
  ProveRanks(graph_, node);
  return Write(node);
}

absl::StatusOr<ValueId> Draft::Compute(const OpSpec& op, Arguments arguments) {
  SKIFF_ASSIGN_OR_RETURN(const Node node, MakeNode(graph_, op, std::move(arguments)));
  SKIFF_ASSIGN_OR_RETURN(const Results results, Write(node));
  return VariableOf(results[0][0]);
}

bool Draft::Fold(const Node& node) {
  const auto is_literal = [&](ValueId id) { return IsLiteral(graph_.values[id]); };
  const auto is_undefined = [&](ValueId id) { return graph_.values[id].is_undefined; };
  const ValueList uses = node.Uses();
  if (node.op->body == Body::kComposite || !std::ranges::all_of(uses, is_literal) ||
      std::ranges::any_of(uses, is_undefined)) {
    return false;
  }
  graph_.folding_budget = kMaxLiteralSize * sizeof(int64_t);
  // An op that fails here is written as it is, to fail when it runs.
  if (!fold_(graph_, node).value_or(false)) return false;
  if (std::ranges::all_of(std::views::join(node.outputs), is_literal)) return true;
  for (const ValueId id : std::views::join(node.outputs)) graph_.values[id].constant.reset();
  return false;
}

absl::StatusOr<Results> Draft::Write(const Node& node) {
  absl::StatusOr<Results> results = Unimplemented("the format has no such op");
  // Special spellings are listed after the general one, whose complaint is the one to report.
  for (const SpellingSpec& spelling : std::views::reverse(node.op->spellings)) {
    if (spelling.format != format_ || spelling.writing == nullptr) continue;
    results = Attempt([&] { return WriteOp(*this, node, spelling); });
    if (results.ok()) return results;
  }
  absl::StatusOr<Results> replaced = Attempt([&] { return StandIn(node); });
  return replaced.ok() ? replaced : results;
}

absl::StatusOr<Results> Draft::StandIn(const Node& node) {
  const NameList nodes = node.op->stand_in.empty() ? node.op->nodes : node.op->stand_in;
  if (!standing_in_.insert(node.op).second) return Unimplemented("it stands in for itself");
  absl::StatusOr<Results> results = InlineNodes(
      graph_, node, nodes,
      [this](const OpSpec& op, Arguments arguments) { return Emit(op, std::move(arguments)); });
  standing_in_.erase(node.op);
  return results;
}

absl::StatusOr<Results> Draft::Attempt(absl::FunctionRef<absl::StatusOr<Results>()> write) {
  const size_t before = ops().size();
  absl::StatusOr<Results> results = write();
  if (!results.ok()) ops().resize(before);
  return results;
}

absl::StatusOr<WrittenBlock> Draft::Block(absl::FunctionRef<absl::Status()> fill) {
  blocks_.emplace_back();
  const absl::Status status = fill();
  WrittenBlock block = std::move(blocks_.back());
  blocks_.pop_back();
  SKIFF_RETURN_IF_ERROR(status);
  return block;
}

absl::StatusOr<ValueId> Draft::VariableOf(ValueId id) {
  if (IsLod(id)) return Unimplemented("it takes a tensor's LoD as a tensor");
  if (lacking_.contains(id)) return Unimplemented("it reads a result that the format's op lacks");
  const Value& value = graph_.values[id];
  if (!value.constant) return id;
  if (IsLiteral(value)) return WriteLiteral(*value.constant);
  if (!weight_of_constant_.contains(id)) {
    SKIFF_ASSIGN_OR_RETURN(const ValueId variable, DeclareWeight(value));
    weight_of_constant_[id] = variable;
  }
  return weight_of_constant_[id];
}

absl::StatusOr<ValueList> Draft::VariablesOf(const ValueList& ids) {
  ValueList variables;
  for (const ValueId id : ids) {
    SKIFF_ASSIGN_OR_RETURN(variables.emplace_back(), VariableOf(id));
  }
  return variables;
}

absl::StatusOr<ValueId> Draft::WriteLiteral(const DenseTensor& tensor) {
  const Ints shape(tensor.shape().begin(), tensor.shape().end());
  const DataType dtype = tensor.dtype();
  Ints elements;
  while (std::ssize(elements) < tensor.size()) {
    elements.push_back(tensor.at(std::ssize(elements)).integer());
  }
  const Argument first = tensor.empty()   ? Argument(int64_t{0})
                         : IsFloat(dtype) ? Argument(tensor.at(0).real())
                                          : Argument(elements[0]);
  // Paddle's passes know sizes and axes by the op that makes them.
  const bool is_int_array =
      format_ == Format::kPir && dtype == DataType::kInt64 && tensor.rank() == 1;
  SKIFF_ASSIGN_OR_RETURN(const ValueId id,
                         is_int_array        ? Compute(kFullIntArrayOp, {elements, dtype})
                         : tensor.size() < 2 ? Compute(kFullOp, {shape, first, dtype})
                                             : Compute(kAssignValueOp, {shape, elements, dtype}));
  graph_.values[id].declared_shape = shape;
  return id;
}

absl::StatusOr<ValueId> Draft::DeclareWeight(const Value& value) {
  const auto& [name, weight] = weights_.Add(value.name, *value.constant);
  if (weight_named_.contains(name)) return weight_named_[name];
  const Ints shape(weight.tensor.shape().begin(), weight.tensor.shape().end());
  ValueId id = declared_weights_.emplace_back(
      AddVariable(weight.stored_as, weight.tensor.rank(), Kind::kWeight));
  graph_.values[id].name = name;
  graph_.values[id].declared_shape = shape;
  if (weight.stored_as != value.dtype) {
    SKIFF_ASSIGN_OR_RETURN(id, Compute(kCastOp, {ValueList{id}, value.dtype}));
    graph_.values[id].declared_shape = shape;
    prologue_.push_back(std::move(last_op()));
    ops().pop_back();
  }
  return weight_named_[name] = id;
}

ValueId Draft::AddVariable(DataType dtype, int rank, Kind kind) {
  const ValueId id = graph_.AddValue(dtype, rank);
  if (kind != Kind::kTensor) SetKind(id, kind);
  return id;
}

Kind Draft::kind(ValueId id) const {
  const auto found = kinds_.find(id);
  return found == kinds_.end() ? Kind::kTensor : found->second;
}

WrittenProgram Draft::Finish() {
  WrittenProgram program;
  for (ValueId id = 0; const Value& value : graph_.values) {
    WrittenVariable& variable =
        program.variables.emplace_back(kind(id++), value.name, value.dtype, value.declared_shape);
    if (!variable.shape && value.rank != kUnknownRank) variable.shape = Ints(value.rank, -1);
  }
  program.weights = declared_weights_;
  program.body.ops = std::move(prologue_);
  std::ranges::move(ops(), std::back_inserter(program.body.ops));
  return program;
}

}  // namespace skiff
