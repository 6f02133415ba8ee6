#include "core/graph/make_node.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/graph/call_builtin.h"
#include "core/graph/graph_environment.h"
#include "core/graph/shape_inference.h"
#include "core/ops/attribute_checker.h"
#include "core/ops/op_call.h"

namespace skiff {
namespace {

constexpr int64_t kMaxListLength = 1 << 16;

using DataTypes = absl::InlinedVector<DataType, 8>;

// The first input tensor of a type variable, which the others must match.
struct TypeBinding {
  const OperandSpec* input = nullptr;
  DataType dtype = DataType::kFloat32;
};

class NodeMaker {
 public:
  NodeMaker(Graph& graph, Node& node) : graph_(graph), node_(node), op_(*node.op), scope_(graph) {}

  absl::Status Make(IntList counts) {
    // Tensors come first, since numbers take their dtypes.
    for (const bool numbers : {false, true}) {
      for (size_t i = 0; i < op_.inputs.size(); ++i) {
        Argument& given = node_.arguments[i];
        if (HoldsNumbers(given) != numbers) continue;
        // To an optional input, zero and false mean none, as `flag && x` needs.
        if (numbers && (IsTruthy(given) || !op_.inputs[i].optional)) {
          SKIFF_ASSIGN_OR_RETURN(given, ConstantOf(given, op_.inputs[i]));
        }
        SKIFF_RETURN_IF_ERROR(CheckInput(op_.inputs[i], given));
      }
    }
    auto argument = node_.arguments.begin() + std::ssize(op_.inputs);
    for (const AttrSpec& attr : op_.attrs) SKIFF_RETURN_IF_ERROR(CheckAttr(attr, *argument++));
    scope_.DefineArguments(op_, node_.arguments);

    for (size_t i = 0; i < op_.outputs.size(); ++i) {
      const OperandSpec& output = op_.outputs[i];
      const bool is_counted = !counts.empty() && counts[i] != kAbsent;
      SKIFF_ASSIGN_OR_RETURN(const int64_t count, !output.list ? 1
                                                  : is_counted ? counts[i]
                                                               : InferCount(output));
      SKIFF_ASSIGN_OR_RETURN(const DataTypes dtypes, InferDataTypes(output, count));
      const int rank = InferRank(output);
      ValueList& ids = node_.outputs.emplace_back();
      for (const DataType dtype : dtypes) ids.push_back(graph_.AddValue(dtype, rank));
      if (const int64_t length = EvaluateSize(output.length_rule, kMaxElements);
          length != kAbsent) {
        for (const ValueId id : ids) graph_.values[id].proven_shape = Shape{length};
      }
    }
    ProveShapes(graph_, node_);
    return absl::OkStatus();
  }

 private:
  // Numbers take the dtype of the tensors that share their type variable. Alone, they are bool,
  // int64 or float32.
  absl::StatusOr<ValueList> ConstantOf(const Argument& given, const OperandSpec& input) {
    DataType dtype = DataType::kInt64;
    if (std::holds_alternative<bool>(given)) dtype = DataType::kBool;
    if (std::holds_alternative<double>(given) || std::holds_alternative<Floats>(given)) {
      dtype = DataType::kFloat32;
    }
    if (input.type_var != kAbsent && Binding(input.type_var).input != nullptr) {
      dtype = Binding(input.type_var).dtype;
    }
    const std::optional<int64_t> length = LengthOf(given);
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor,
                           DenseTensor::Allocate(dtype, length ? Shape{*length} : Shape()));
    VisitDataType(dtype, [&]<class T> {
      for (int64_t i = 0; i < tensor.size(); ++i) {
        tensor.data<T>()[i] =
            ConvertElement<T>(length ? ScalarList(given)[i] : AsNumber(given).value_or(0));
      }
    });
    return ValueList{graph_.AddConstant(std::move(tensor))};
  }

  absl::Status CheckInput(const OperandSpec& input, Argument& argument) {
    if (!IsTruthy(argument)) argument = ValueList();
    const auto* ids = std::get_if<ValueList>(&argument);
    if (ids == nullptr || (ids->size() > 1 && !input.list)) {
      return InvalidArgument("input '", input.name, "' takes ",
                             input.list ? "a list of tensors" : "one tensor");
    }
    if (ids->empty() && !input.optional)
      return InvalidArgument("input '", input.name, "' is missing");
    for (const ValueId id : *ids) SKIFF_RETURN_IF_ERROR(CheckTensor(input, graph_.values[id]));
    return absl::OkStatus();
  }

  absl::Status CheckTensor(const OperandSpec& input, const Value& value) {
    if (!input.dtypes.contains(value.dtype)) {
      return InvalidArgument("input '", input.name, "' is ", value.dtype, ", not ",
                             input.dtypes.ToString());
    }
    if (input.rank != kUnknownRank && value.rank != kUnknownRank && value.rank != input.rank) {
      return InvalidArgument("input '", input.name, "' has rank ", value.rank, ", not ",
                             input.rank);
    }
    // Sizes are read one tensor at a time, so their dtypes need not agree.
    if (input.type_var == kAbsent || (input.use == Use::kHostValues && input.list)) {
      return absl::OkStatus();
    }
    TypeBinding& bound = Binding(input.type_var);
    if (bound.input == nullptr) bound = {&input, value.dtype};
    if (bound.dtype == value.dtype) return absl::OkStatus();
    return InvalidArgument("input '", input.name, "' is ", value.dtype, ", but '",
                           bound.input->name, "' is ", bound.dtype, "; they must match");
  }

  absl::Status CheckAttr(const AttrSpec& attr, Argument& argument) const {
    SKIFF_ASSIGN_OR_RETURN(argument, CheckAttribute(attr, argument));
    const auto* ids = std::get_if<ValueList>(&argument);
    if (ids == nullptr) return absl::OkStatus();
    std::vector<TensorView> constants;
    for (const ValueId id : *ids) {
      if (graph_.constant(id) == nullptr) return absl::OkStatus();
      constants.push_back(*graph_.constant(id));
    }
    SKIFF_ASSIGN_OR_RETURN(argument, ReadAttribute(attr, constants));
    return absl::OkStatus();
  }

  absl::StatusOr<DataTypes> InferDataTypes(const OperandSpec& output, int64_t count) {
    SKIFF_ASSIGN_OR_RETURN(const Argument ruled, output.dtype_rule.empty()
                                                     ? Argument()
                                                     : Evaluate(output.dtype_rule, scope_));
    const auto* names = std::get_if<Strings>(&ruled);
    if (names == nullptr) {
      SKIFF_ASSIGN_OR_RETURN(const DataType dtype, InferDataType(output, ruled));
      return DataTypes(count, dtype);
    }
    if (std::ssize(*names) != count) {
      return InvalidArgument("output '", output.name, "' is ", Counted(count, "tensor"),
                             ", but has ", Counted(std::ssize(*names), "dtype"));
    }
    DataTypes dtypes;
    for (const std::string& name : *names) {
      if (!DataTypeNamed(name)) return InvalidArgument(Quoted(name), " is not a dtype");
      SKIFF_ASSIGN_OR_RETURN(dtypes.emplace_back(), InferDataType(output, name));
    }
    return dtypes;
  }

  absl::StatusOr<DataType> InferDataType(const OperandSpec& output, const Argument& ruled) {
    if (const auto dtype = DataTypeNamed(AsText(ruled).value_or(""))) {
      if (output.dtypes.contains(*dtype)) return *dtype;
      return InvalidArgument("output '", output.name, "' would be ", *dtype, ", not ",
                             output.dtypes.ToString());
    }
    if (output.type_var != kAbsent) return Binding(output.type_var).dtype;
    int only = 0;
    while (!output.dtypes.contains(static_cast<DataType>(only))) ++only;
    return static_cast<DataType>(only);
  }

  absl::StatusOr<int64_t> InferCount(const OperandSpec& output) {
    SKIFF_ASSIGN_OR_RETURN(const Argument count, Evaluate(output.count, scope_));
    const int64_t number = AsNumber(count).value_or(-1).integer();
    if (number >= 0 && number <= kMaxListLength) return number;
    return InvalidArgument("output '", output.name, "' cannot be ", ToString(count), " tensors");
  }

  int InferRank(const OperandSpec& output) {
    if (output.rank != kUnknownRank) return output.rank;
    if (!output.rank_rule.empty())
      return static_cast<int>(EvaluateSize(output.rank_rule, kMaxRank));
    if (const int input = IndexOf(op_.inputs, output.shape); input != kAbsent) {
      return graph_.values[node_.input(input)[0]].rank;
    }
    if (op_.body != Body::kElementwise) return kUnknownRank;
    int highest = 0;
    for (size_t i = 0; i < op_.inputs.size(); ++i) {
      const int rank = graph_.values[node_.input(i)[0]].rank;
      if (rank == kUnknownRank) return kUnknownRank;
      highest = std::max(highest, rank);
    }
    return highest;
  }

  // kAbsent if there is no rule, or it fails.
  int64_t EvaluateSize(std::string_view rule, int64_t most) {
    if (rule.empty()) return kAbsent;
    // An attribute that is given as tensors is as long as they have elements.
    std::optional<GraphEnvironment> resized;
    for (size_t i = 0; i < op_.attrs.size(); ++i) {
      const auto* ids = std::get_if<ValueList>(&node_.attrs()[i]);
      if (ids == nullptr || !absl::StrContains(rule, op_.attrs[i].name)) continue;
      const std::optional<int64_t> length = KnownSize(graph_, *ids);
      if (!length || *length > kMaxRank) return kAbsent;
      if (!resized) resized.emplace(scope_);
      resized->Define(op_.attrs[i].name, ValueList(*length, ids->front()));
    }
    const Argument result = Evaluate(rule, resized ? *resized : scope_).value_or(Argument());
    const int64_t size = AsNumber(result).value_or(-1).integer();
    return size >= 0 && size <= most ? size : kAbsent;
  }

  TypeBinding& Binding(size_t type_var) {
    if (type_var >= bindings_.size()) bindings_.resize(type_var + 1);
    return bindings_[type_var];
  }

  Graph& graph_;
  Node& node_;
  const OpSpec& op_;
  GraphEnvironment scope_;
  absl::InlinedVector<TypeBinding, 2> bindings_;
};

}  // namespace

bool HoldsNumbers(const Argument& argument) {
  return AsNumber(argument) || (IsTruthy(argument) && (std::holds_alternative<Ints>(argument) ||
                                                       std::holds_alternative<Floats>(argument)));
}

absl::StatusOr<Node> MakeNode(Graph& graph, const OpSpec& op, Arguments arguments, IntList counts) {
  Node node;
  node.op = &op;
  node.has_side_effects = op.side_effects;
  node.arguments = std::move(arguments);
  node.arguments.resize(op.inputs.size() + op.attrs.size());
  SKIFF_RETURN_IF_ERROR(NodeMaker(graph, node).Make(counts));
  return node;
}

absl::StatusOr<Results> AppendNode(Graph& graph, const OpSpec& op, Arguments arguments,
                                   const Origin& origin, IntList counts) {
  SKIFF_ASSIGN_OR_RETURN(Node node, MakeNode(graph, op, std::move(arguments), counts));
  node.origin = origin;
  return graph.nodes.emplace_back(std::move(node)).outputs;
}

}  // namespace skiff
