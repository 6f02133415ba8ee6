// Each wrapper takes an op's required parameters and then its options, all as plain arguments of
// the types in bindings/types.h. An attribute that may have no value is two: whether it has one,
// and the value.
#include <array>

#include "absl/strings/str_format.h"
#include "tools/opgen/api_signature.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

std::string_view TypeOf(const Parameter& parameter) {
  if (const OperandSpec* input = parameter.input) {
    if (input->list) return "Tensors";
    return input->optional ? "OptionalTensor" : "const Tensor&";
  }
  constexpr std::array kTypes = {"bool",     "int64_t", "double", "Scalar",  "std::string", "",
                                 "DataType", "Ints",    "Floats", "Scalars", "Strings"};
  const AttrSpec& attr = *parameter.attr;
  return attr.kind == AttrKind::kEnum ? attr.enum_name : kTypes[static_cast<int>(attr.kind)];
}

std::string_view ResultType(const OpSpec& op) {
  if (op.outputs.size() > 1) return "TensorGroups";
  return op.outputs[0].list ? "Tensors" : "Tensor";
}

// Adds what the wrapper takes for `parameter` to `declarations`, and returns what it passes on.
std::string Declare(const Parameter& parameter, Strings& declarations) {
  // SWIG copies names into Java and C#, and no keyword of any language ends in an underscore.
  const std::string name = absl::StrCat(parameter.name, "_");
  const bool nullable = parameter.attr != nullptr && parameter.attr->nullable();
  if (nullable) declarations.push_back(absl::StrCat("bool ", name, "given"));
  declarations.push_back(absl::StrCat(TypeOf(parameter), " ", name));
  if (nullable) return absl::StrFormat("%1$sgiven ? std::optional(%1$s) : std::nullopt", name);
  const bool has_memory = parameter.input != nullptr
                              ? parameter.input->list || parameter.input->optional
                              : parameter.attr->kind >= AttrKind::kInts;
  return has_memory ? "std::move(" + name + ")" : name;
}

void EmitWrapper(const OpSpec& op, Code& code) {
  const ApiSignature signature(op);
  Strings declarations;
  Strings arguments;
  for (const Parameter& parameter : signature.required) {
    arguments.push_back(Declare(parameter, declarations));
  }
  for (const Parameter& option : signature.options) {
    arguments.push_back(Declare(option, declarations));
  }
  if (!signature.options.empty()) {
    arguments[signature.required.size()].insert(0, "{");
    arguments.back() += "}";
  }

  const std::string name = CamelCase(op.name);
  code.List(absl::StrCat("static ", ResultType(op), " Op", name, "("), declarations, ") {");
  if (op.outputs.size() == 1) {
    code.BodyList(absl::StrCat("return ops::", name, "("), arguments, ");");
  } else {
    code.BodyList(absl::StrCat("const auto result = ops::", name, "("), arguments, ");");
    Strings groups;
    for (const OperandSpec& output : op.outputs) {
      const std::string member = "result." + CppName(output.name);
      groups.push_back(output.list ? member : "Tensors{" + member + "}");
    }
    code.BodyList("return {", groups, "};");
  }
  code.Line("}\n");
}

}  // namespace

void EmitSwig(const Catalog& catalog, Files& files) {
  Code code;
  for (const auto& [name, values] : catalog.enums) code.Line("%skiff_enum(", name, ")");
  code.Line("\n%inline %{\n");
  for (const OpSpec* op : catalog.PublicOps()) EmitWrapper(*op, code);
  code.Line("%}");
  files["swig/ops.i"] = code.text();
}

}  // namespace skiff::opgen
