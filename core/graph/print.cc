#include "core/graph/print.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/ops/attribute_checker.h"
#include "core/ops/evaluate.h"

namespace skiff {
namespace {

class Printer {
 public:
  Printer(const Graph& graph, std::string indent, std::string& text)
      : graph_(graph),
        indent_(std::move(indent)),
        text_(text),
        numbers_(graph.values.size(), kAbsent) {}

  void Print() {
    for (const Port& input : graph_.inputs) {
      Line(NameOfValue(input.value), " = input(", Quoted(input.name), ")  # ", TypeOf(input.value));
    }
    for (const Node& node : graph_.nodes) PrintNode(node);
    for (const Port& output : graph_.outputs) {
      Line("output(", Quoted(output.name), ", ", NameOfValue(output.value), ")");
    }
  }

 private:
  void PrintNode(const Node& node) {
    Strings results;
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) results.push_back(NameOfValue(id));
    }
    Line(absl::StrJoin(results, ", "), " = ", node.op->name, "(",
         absl::StrJoin(OperandsOf(node), ", "), ")  # ", Printable(node.origin.label),
         node.device == Place() ? "" : " on " + node.device.ToString());
    for (const Graph& body : node.bodies) Printer(body, indent_ + "  ", text_).Print();
  }

  Strings OperandsOf(const Node& node) {
    const OpSpec& op = *node.op;
    Strings operands;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      if (node.input(i).empty()) continue;
      const std::string keyword =
          op.inputs[i].optional ? absl::StrCat(op.inputs[i].name, " = ") : "";
      operands.push_back(keyword + TextOf(node.arguments[i]));
    }
    for (size_t i = 0; i < op.attrs.size(); ++i) {
      const absl::StatusOr<Argument> usual = CheckAttribute(op.attrs[i], {});
      if (usual.ok() && AreEqual(*usual, node.attrs()[i])) continue;
      operands.push_back(absl::StrCat(op.attrs[i].name, " = ", TextOf(node.attrs()[i])));
    }
    return operands;
  }

  std::string TextOf(const Argument& argument) {
    const auto* ids = std::get_if<ValueList>(&argument);
    if (ids == nullptr) return Printable(ToString(argument));
    Strings names;
    for (const ValueId id : *ids) names.push_back(NameOfValue(id));
    return names.size() == 1 ? names[0] : absl::StrCat("[", absl::StrJoin(names, ", "), "]");
  }

  // Values are numbered as they appear, since passes leave gaps among their ids.
  std::string NameOfValue(ValueId id) {
    if (const DenseTensor* constant = graph_.constant(id)) return constant->Describe();
    if (numbers_[id] == kAbsent) numbers_[id] = count_++;
    return absl::StrCat("v", numbers_[id]);
  }

  std::string TypeOf(ValueId id) const {
    const Value& value = graph_.values[id];
    return absl::StrCat(value.dtype,
                        value.rank == kUnknownRank ? "" : absl::StrCat(" of rank ", value.rank));
  }

  template <class... Parts>
  void Line(const Parts&... parts) {
    absl::StrAppend(&text_, indent_, parts..., "\n");
  }

  const Graph& graph_;
  std::string indent_;
  std::string& text_;
  std::vector<int> numbers_;
  int count_ = 0;
};

}  // namespace

std::string PrintGraph(const Graph& graph) {
  std::string text;
  Printer(graph, "", text).Print();
  return text;
}

}  // namespace skiff
