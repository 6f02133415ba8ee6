#include "core/formats/paddle/export/write_op.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/formats/paddle/export/stored_value.h"
#include "core/graph/graph_environment.h"
#include "core/ops/attribute_checker.h"
#include "generated/args/math.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

using Kind = WrittenVariable::Kind;

// The names that a `write` block's expressions see: the op's own operands and attributes.
class WritingEnvironment : public GraphEnvironment {
 public:
  explicit WritingEnvironment(Draft& draft)
      : GraphEnvironment(draft.graph(),
                         [&draft](const OpSpec& op, Arguments arguments) {
                           return draft.Emit(op, std::move(arguments));
                         }),
        draft_(draft) {}

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    if (function != "is_array") return GraphEnvironment::Call(function, std::move(operands));
    const auto* ids = std::get_if<ValueList>(&operands[0].value);
    return ids != nullptr && !ids->empty() && draft_.kind(ids->front()) == Kind::kArray;
  }

 private:
  Draft& draft_;
};

// The dtype in which Paddle's exporter would give these numbers, where it holds them exactly.
DataType NaturalDataType(const std::vector<Scalar>& numbers) {
  if (std::ranges::all_of(numbers, &Scalar::is_integer)) return DataType::kInt64;
  const auto is_float = [](Scalar number) {
    return static_cast<float>(number.real()) == number.real();
  };
  return std::ranges::all_of(numbers, is_float) ? DataType::kFloat32 : DataType::kFloat64;
}

class OpWriter {
 public:
  OpWriter(Draft& draft, const Node& node, const SpellingSpec& spelling)
      : draft_(draft),
        node_(node),
        spelling_(spelling),
        writing_(*spelling.writing),
        scope_(draft),
        written_{.type = spelling.type,
                 .is_custom = writing_.custom,
                 .is_declaration = spelling.declares_array} {
    scope_.DefineArguments(*node.op, node.arguments);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      scope_.Define(node.op->outputs[i].name, node.outputs[i]);
    }
  }

  absl::StatusOr<Results> Write() {
    if (!writing_.when.empty() && !IsTruthy(Evaluate(writing_.when, scope_).value_or(false))) {
      return Unimplemented(spelling_.type, " can be written only if ", writing_.when);
    }
    for (const std::string_view name : writing_.lacks)
      SKIFF_RETURN_IF_ERROR(CheckIsNotNeeded(name));
    SKIFF_RETURN_IF_ERROR(CheckNeedsNoLod());
    for (const FieldSpec& field : writing_.fields) SKIFF_RETURN_IF_ERROR(AddField(field));
    Results results = node_.outputs;
    for (const ResultSpec& result : writing_.results) {
      SKIFF_ASSIGN_OR_RETURN(ValueList variables, VariablesFor(result));
      const bool is_own = result.output != kAbsent;
      if (is_own) results[result.output] = variables;
      written_.outputs.push_back(
          {result.name, std::move(variables),
           is_own ? node_.op->outputs[result.output].list : !result.count.empty()});
    }
    for (const std::string_view name : writing_.lacks) {
      const int output = IndexOf(node_.op->outputs, name);
      if (output == kAbsent) continue;
      for (const ValueId id : results[output]) draft_.MarkAsLacking(id);
    }
    draft_.Append(std::move(written_));
    return results;
  }

 private:
  bool is_pir() const { return draft_.format() == Format::kPir; }

  bool IsAbsent(const ValueList& ids) const { return ids.empty() || draft_.IsLod(ids.front()); }

  // Offsets can be left out only where the stored op finds them in its tensors.
  absl::Status CheckNeedsNoLod() const {
    const OpSpec& op = *node_.op;
    for (size_t i = 0; i < node_.arguments.size(); ++i) {
      const auto* ids = std::get_if<ValueList>(&node_.arguments[i]);
      const bool can_go =
          i < op.inputs.size() &&
          (op.inputs[i].optional || std::ranges::count(writing_.lacks, op.inputs[i].name) > 0);
      if (ids == nullptr || can_go) continue;
      if (std::ranges::none_of(*ids, std::bind_front(&Draft::IsLod, &draft_))) continue;
      return Unimplemented("it takes a tensor's LoD as a tensor");
    }
    return absl::OkStatus();
  }

  // An op without this input or attribute must mean the same.
  absl::Status CheckIsNotNeeded(std::string_view name) {
    const OpSpec& op = *node_.op;
    const int index = ArgumentIndex(op, name);
    if (index == kAbsent) return absl::OkStatus();
    if (index < std::ssize(op.inputs)) {
      if (IsAbsent(node_.input(index))) return absl::OkStatus();
      return Unimplemented(spelling_.type, " has no input '", name, "'");
    }
    const std::string_view unstated = spelling_.bindings[index].default_value;
    SKIFF_ASSIGN_OR_RETURN(Argument meant,
                           unstated.empty() ? Argument() : EvaluateConstant(unstated));
    SKIFF_ASSIGN_OR_RETURN(meant, CheckAttribute(op.attrs[index - op.inputs.size()], meant));
    if (AreEqual(node_.arguments[index], meant)) return absl::OkStatus();
    return Unimplemented("attribute '", name, "' is ", Printable(ToString(node_.arguments[index])),
                         ", but ", spelling_.type, " has only ", ToString(meant));
  }

  absl::Status AddField(const FieldSpec& field) {
    SKIFF_ASSIGN_OR_RETURN(const Argument value, Evaluate(field.value, scope_));
    if (const auto* ids = std::get_if<ValueList>(&value)) return AddTensors(field, *ids);
    if (!field.attr.empty()) {
      if (std::optional<Argument> stored = AsStored(value, field.type)) {
        if (!IsNone(*stored) || field.type >= StoredType::kDataType) {
          written_.attrs.push_back({field.attr, field.type, *std::move(stored)});
        }
        return absl::OkStatus();
      }
    }
    if (IsNone(value)) return AddTensors(field, {});
    if (field.slot.empty() || field.slot == field.attr) {
      return Unimplemented("attribute '", field.attr, "' cannot hold ", Printable(ToString(value)));
    }
    SKIFF_ASSIGN_OR_RETURN(const ValueId constant, ConstantOf(field, NumbersOf(value)));
    return AddTensors(field, {constant});
  }

  absl::StatusOr<ValueId> ConstantOf(const FieldSpec& field, const std::vector<Scalar>& numbers) {
    SKIFF_ASSIGN_OR_RETURN(const DataType dtype, DataTypeOr(field.dtype, NaturalDataType(numbers)));
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(dtype, {std::ssize(numbers)}));
    VisitDataType(dtype, [&]<class T>() {
      std::ranges::transform(numbers, tensor.data<T>(),
                             [](Scalar number) { return ConvertElement<T>(number); });
    });
    return draft_.graph().AddConstant(std::move(tensor));
  }

  absl::Status AddTensors(const FieldSpec& field, ValueList ids) {
    const bool has_slot = !field.slot.empty() || !field.list_slot.empty();
    if (IsAbsent(ids)) {
      if (is_pir() && has_slot) written_.inputs.emplace_back();
      return absl::OkStatus();
    }
    if (!has_slot) return Unimplemented("attribute '", field.attr, "' cannot be a tensor");
    for (ValueId& id : ids) {
      const DataType own = draft_.graph().values[id].dtype;
      SKIFF_ASSIGN_OR_RETURN(const DataType wanted, DataTypeOr(field.dtype, own));
      if (wanted == own) continue;
      SKIFF_ASSIGN_OR_RETURN(const Results cast, draft_.Emit(kCastOp, {ValueList{id}, wanted}));
      id = cast[0][0];
    }
    if (ids.size() > 1 && field.list_slot.empty()) {
      SKIFF_ASSIGN_OR_RETURN(ids, Joined(ids));
    }
    const bool is_list = ids.size() > 1 || field.slot.empty();
    const std::string_view slot = is_list ? field.list_slot : field.slot;
    SKIFF_ASSIGN_OR_RETURN(ValueList variables, draft_.VariablesOf(ids));
    written_.inputs.push_back({slot, std::move(variables), is_list, slot == field.attr});
    return absl::OkStatus();
  }

  // One tensor with the numbers of several.
  absl::StatusOr<ValueList> Joined(ValueList ids) {
    for (ValueId& id : ids) {
      SKIFF_ASSIGN_OR_RETURN(Results part, draft_.Emit(kReshapeOp, {ValueList{id}, Ints{-1}}));
      SKIFF_ASSIGN_OR_RETURN(part, draft_.Emit(kCastOp, {part[0], DataType::kInt64}));
      id = part[0][0];
    }
    SKIFF_ASSIGN_OR_RETURN(const Results joined, draft_.Emit(kConcatOp, {ids, int64_t{0}}));
    return joined[0];
  }

  absl::StatusOr<ValueList> VariablesFor(const ResultSpec& result) {
    if (!result.overwrites.empty()) {
      const auto slot = std::ranges::find(written_.inputs, result.overwrites, &WrittenSlot::name);
      if (slot != written_.inputs.end()) return slot->variables;
      const int own = IndexOf(node_.op->inputs, result.overwrites);
      if (own != kAbsent && !IsAbsent(node_.input(own)))
        return draft_.VariablesOf(node_.input(own));
    }
    if (result.output != kAbsent) {
      SKIFF_ASSIGN_OR_RETURN(const Argument is_array,
                             result.is_array.empty() ? false : Evaluate(result.is_array, scope_));
      if (IsTruthy(is_array)) draft_.SetKind(node_.outputs[result.output][0], Kind::kArray);
      return node_.outputs[result.output];
    }
    SKIFF_ASSIGN_OR_RETURN(const DataType dtype,
                           DataTypeOr(result.dtype, draft_.graph().values[node_.output()].dtype));
    SKIFF_ASSIGN_OR_RETURN(const Argument count,
                           result.count.empty() ? int64_t{1} : Evaluate(result.count, scope_));
    ValueList unused(AsNumber(count).value_or(0).integer());
    for (ValueId& id : unused) id = draft_.AddVariable(dtype, kUnknownRank);
    return unused;
  }

  absl::StatusOr<DataType> DataTypeOr(std::string_view rule, DataType otherwise) {
    if (rule.empty()) return otherwise;
    SKIFF_ASSIGN_OR_RETURN(const Argument ruled, Evaluate(rule, scope_));
    return DataTypeNamed(AsText(ruled).value_or("")).value_or(otherwise);
  }

  Draft& draft_;
  const Node& node_;
  const SpellingSpec& spelling_;
  const WritingSpec& writing_;
  WritingEnvironment scope_;
  WrittenOp written_;
};

// Some of Paddle's kernels leave it to their Python callers to count an axis from the front.
Node WithAxesFromTheFront(const Graph& graph, Node node) {
  for (const AttrSpec& attr : node.op->attrs) {
    if (attr.role != AttrRole::kAxis || node.input(0).empty()) continue;
    const int rank = graph.values[node.input(0)[0]].rank;
    auto* axis = std::get_if<int64_t>(&node.argument(attr.name));
    if (axis != nullptr && rank > 0 && *axis < 0 && *axis >= -rank) *axis += rank;
  }
  return node;
}

}  // namespace

absl::StatusOr<Results> WriteOp(Draft& draft, const Node& node, const SpellingSpec& spelling) {
  return OpWriter(draft, WithAxesFromTheFront(draft.graph(), node), spelling).Write();
}

}  // namespace skiff
