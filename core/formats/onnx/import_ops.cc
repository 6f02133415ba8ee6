#include "core/formats/onnx/import_ops.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/onnx/control_flow.h"
#include "core/formats/onnx/types.h"
#include "core/graph/inline_nodes.h"

namespace skiff::onnx {
namespace {

absl::Status ImportOps(const google::protobuf::RepeatedPtrField<Op>& ops, Scope& scope);

// The names that a spelling's nodes see: the stored op's inputs and attributes.
class SpellingEnvironment : public GraphEnvironment {
 public:
  SpellingEnvironment(const Op& op, const Meaning& meaning, Scope& scope)
      : GraphEnvironment(scope.maker().graph(), scope.maker().emitter()),
        op_(op),
        opset_(meaning.opset),
        spelling_(*meaning.spelled->spelling),
        scope_(scope) {
    SpeakFor(*meaning.spelled->op);
  }

  absl::Status Import() {
    SKIFF_RETURN_IF_ERROR(CheckAllIsKnown(op_, spelling_));
    SKIFF_RETURN_IF_ERROR(DefineAttributes());
    SKIFF_RETURN_IF_ERROR(DefineInputs());
    SKIFF_RETURN_IF_ERROR(RunChecks(spelling_.checks, *this));
    SKIFF_RETURN_IF_ERROR(RunNodes(spelling_.nodes, *this));
    return WriteOutputs();
  }

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    if (function == "onnx_opset") return opset_;
    if (function == "stored_outputs") return int64_t{op_.outputs_size()};
    if (function == "writes") {
      const int index = IndexOf(spelling_.outputs, AsText(operands[0].value).value_or(""));
      return index != kAbsent && index < op_.outputs_size() && !op_.outputs(index).empty();
    }
    if (function != "onnx_dtype") return GraphEnvironment::Call(function, std::move(operands));
    if (!IsTruthy(operands[0].value)) return Argument();
    return DataTypeOf(AsNumber(operands[0].value).value_or(0).integer());
  }

 private:
  absl::Status DefineAttributes() {
    for (const ForeignAttrSpec& attr : spelling_.attrs) {
      SKIFF_ASSIGN_OR_RETURN(Argument value, scope_.ValueOf(op_, attr.name));
      if (IsNone(value) && !attr.default_value.empty()) {
        SKIFF_ASSIGN_OR_RETURN(value, EvaluateConstant(attr.default_value));
      }
      Define(attr.name, std::move(value));
    }
    return absl::OkStatus();
  }

  absl::Status DefineInputs() {
    for (int position = 0; const OnnxOperandSpec& input : spelling_.inputs) {
      ValueList ids;
      const int end = input.list ? op_.inputs_size() : std::min(position + 1, op_.inputs_size());
      for (int i = position; i < end; ++i) {
        SKIFF_ASSIGN_OR_RETURN(const ValueId id, scope_.Read(op_.inputs(i), input.widens));
        if (id != kAbsent) ids.push_back(id);
      }
      const Argument attr = Lookup(input.name).value_or(Argument());
      if (ids.empty() && !input.optional && IsNone(attr)) {
        return InvalidArgument("input ", position, " is missing");
      }
      Define(input.name, ids.empty() ? attr : std::move(ids));
      ++position;
    }
    return absl::OkStatus();
  }

  absl::Status WriteOutputs() {
    for (int i = 0; i < op_.outputs_size(); ++i) {
      if (op_.outputs(i).empty()) continue;
      const int last = static_cast<int>(spelling_.outputs.size()) - 1;
      const OnnxOperandSpec& output = spelling_.outputs[std::min(i, last)];
      SKIFF_ASSIGN_OR_RETURN(const Argument result, Lookup(output.name));
      const auto* ids = std::get_if<ValueList>(&result);
      const int count = output.list ? op_.outputs_size() - last : 1;
      if (ids == nullptr || std::ssize(*ids) != count) {
        return InvalidArgument("it cannot give ", Counted(op_.outputs_size(), "output"));
      }
      scope_.Write(op_.outputs(i), (*ids)[output.list ? i - last : 0]);
    }
    return absl::OkStatus();
  }

  const Op& op_;
  int64_t opset_;
  const OnnxSpellingSpec& spelling_;
  Scope& scope_;
};

absl::Status InlineFunction(const Op& op, const Function& function, Scope& outer) {
  if (op.inputs_size() > function.inputs_size() || op.outputs_size() > function.outputs_size()) {
    return DataLoss("it has more operands than its function");
  }
  Call call{&function};
  for (const Attribute& fallback : function.defaults())
    call.attributes[fallback.name()] = &fallback;
  for (const Attribute& stated : op.attributes()) {
    const Attribute* given =
        stated.reference().empty() ? &stated : outer.AttributeOf(op, stated.name());
    if (given != nullptr) call.attributes[stated.name()] = given;
  }
  Scope scope(outer.import(), outer.maker(), call);
  for (int i = 0; i < function.inputs_size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const ValueId id,
                           i < op.inputs_size() ? outer.Read(op.inputs(i)) : kAbsent);
    scope.Write(function.inputs(i), id);
  }
  SKIFF_RETURN_IF_ERROR(ImportOps(function.ops(), scope));
  for (int i = 0; i < op.outputs_size(); ++i) {
    if (op.outputs(i).empty()) continue;
    SKIFF_ASSIGN_OR_RETURN(const ValueId id, scope.Require(function.outputs(i)));
    outer.Write(op.outputs(i), id);
  }
  return absl::OkStatus();
}

// Names the op as the file does, or else by its position and by what it writes.
Origin OriginOf(const Op& op, int position) {
  Origin origin{Printable(op.type()),
                op.name().empty() ? absl::StrCat("node ", position) : "node " + Quoted(op.name())};
  if (op.name().empty() && op.outputs_size() > 0) {
    absl::StrAppend(&origin.location, ", which writes ", Quoted(op.outputs(0)));
  }
  return origin;
}

absl::Status ImportOp(const Op& op, Scope& scope) {
  const Meaning meaning = scope.import().ops.MeaningOf(op, scope.function());
  if (meaning.function != nullptr) return InlineFunction(op, *meaning.function, scope);
  if (meaning.spelled != nullptr) return SpellingEnvironment(op, meaning, scope).Import();
  return ImportControlFlow(op, meaning.control_flow, scope);
}

absl::Status ImportOps(const google::protobuf::RepeatedPtrField<Op>& ops, Scope& scope) {
  for (int position = 0; position < ops.size(); ++position) {
    const Origin origin = scope.maker().origin() = OriginOf(ops[position], position);
    const absl::Status status = ImportOp(ops[position], scope);
    if (!status.ok()) return WithContext(status, origin.ToString());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ValueList> ImportProgram(const Program& program, Scope& scope) {
  const Origin around = scope.maker().origin();
  SKIFF_RETURN_IF_ERROR(ImportOps(program.ops(), scope));
  scope.maker().origin() = around;
  ValueList outputs;
  for (const Variable& output : program.outputs()) {
    SKIFF_ASSIGN_OR_RETURN(outputs.emplace_back(), scope.Require(output.name()));
  }
  return outputs;
}

}  // namespace skiff::onnx
