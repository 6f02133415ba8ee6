// The functions that it calls are in tools/cli/flag_kinds.h.
#include <algorithm>

#include "absl/strings/str_join.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCpp = Language::kCpp;

using Strings = std::vector<std::string>;

bool HasFlags(const Api& api, const def::Options& options);

bool HoldsFlags(const Api& api, const def::Field& field) {
  const def::Options* inner = field.has_type() ? api.TypeOf(field).options : nullptr;
  return inner != nullptr && HasFlags(api, *inner);
}

bool HasFlags(const Api& api, const def::Options& options) {
  return std::ranges::any_of(options.field(), [&](const def::Field& field) {
    return !field.flag().empty() || HoldsFlags(api, field);
  });
}

// Adds the arguments that the kind of flag needs, and returns the function that adds one.
std::string KindOf(const Api& api, const def::Field& field, const def::Flag& flag,
                   Strings& arguments) {
  const Type& type = api.TypeOf(field);
  if (type.name == "bool") {
    const bool is_on = field.default_().b();
    arguments.insert(arguments.end(), {is_on ? "false" : "true", is_on ? "true" : "false"});
    return "AddSwitch";
  }
  if (flag.has_chooses()) {
    arguments.push_back(Enumerator(kCpp, type, flag.chooses()));
    arguments.push_back(InitialValue(api, kCpp, field));
    return "AddSwitch";
  }
  if (type.enumeration != nullptr) {
    Strings names;
    for (const auto& value : type.enumeration->value()) names.push_back(CppString(value.name()));
    arguments.push_back(absl::StrCat("{", absl::StrJoin(names, ", "), "}"));
    return "AddChoice<" + type.cpp.name + ">";
  }
  return type.name == "device" ? "AddDevice" : "AddValue";
}

void EmitFlag(const Api& api, const def::Field& field, const def::Flag& flag, Code& code) {
  Strings arguments = {"command", CppString("--" + FlagName(field, flag)),
                       "options." + FieldName(kCpp, field)};
  const std::string add = KindOf(api, field, flag, arguments);
  arguments.push_back(CppString(flag.help()));
  std::string tail = ")";
  if (flag.has_value()) absl::StrAppend(&tail, "->type_name(", CppString(flag.value()), ")");
  if (flag.has_min()) absl::StrAppend(&tail, "->check(Within(", flag.min(), ", ", flag.max(), "))");
  if (flag.required()) tail += "->required()";
  code.List(add + "(", arguments, tail + ";");
}

}  // namespace

void EmitFlags(const Api& api, Files& files) {
  Code code;
  code.OpenGuard("generated/cli/flags.h");
  for (const auto& file : api.files) code.Line("#include \"skiff/", file->name, ".h\"");
  code.Line("#include \"tools/cli/flag_kinds.h\"\n\nnamespace skiff::cli {\n");
  for (const auto& file : api.files) {
    for (const def::Options& options : file->contents.options()) {
      if (!HasFlags(api, options)) continue;
      code.Open("inline void AddFlags(CLI::App& command, ", options.name(), "& options) {");
      for (const def::Field& field : options.field()) {
        for (const def::Flag& flag : field.flag()) EmitFlag(api, field, flag, code);
        if (HoldsFlags(api, field)) {
          code.Line("AddFlags(command, options.", FieldName(kCpp, field), ");");
        }
      }
      code.Close("}\n");
    }
  }
  code.Line("}  // namespace skiff::cli");
  code.CloseGuard();
  files["cli/flags.h"] = code.text();
}

}  // namespace skiff::opgen::api
