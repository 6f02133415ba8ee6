// skiff bind. A model's names reach the code only as identifiers and as escaped literals.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "skiff/inspect.h"
#include "tools/cli/bind_templates.h"
#include "tools/cli/commands.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

using Fillings = std::map<std::string_view, std::string>;

const ClassTemplate& TemplateFor(std::string_view language) {
  for (const ClassTemplate* form : {&kCppTemplate, &kJavaTemplate, &kCsharpTemplate}) {
    if (form->language == language) return *form;
  }
  throw UsageError("--lang is one of cpp, java and csharp");
}

std::string ReservedIn(const ClassTemplate& form) {
  return absl::StrCat(form.keywords, form.own_names);
}

void CheckIdentifier(std::string_view flag, std::string_view name, std::string_view reserved) {
  const auto is_allowed = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (name.empty() || !absl::ascii_isalpha(name[0]) || !std::ranges::all_of(name, is_allowed) ||
      opgen::IsAmong(name, reserved)) {
    throw UsageError(
        absl::StrCat(flag, ": \"", absl::CEscape(name), "\" cannot be a name in the code"));
  }
}

std::string Literal(const ClassTemplate& form, const std::string& text) try {
  if (&form == &kCppTemplate) {
    return absl::StrCat("\"", absl::StrReplaceAll(absl::CEscape(text), {{"?", "\\?"}}), "\"");
  }
  // A JSON string in ASCII is also a Java and a C# one.
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/true);
} catch (const Json::type_error&) {
  throw std::runtime_error(absl::StrCat("the name \"", absl::CEscape(text), "\" is not UTF-8"));
}

// After the model's folder: its files are mostly named "inference" or "model".
std::string DefaultClassName(const std::string& model, const ClassTemplate& form) {
  std::filesystem::path path = Resolved(model);
  if (path.stem() == "inference" || path.stem() == "model") path = path.parent_path();
  return Identifiers(Casing::kPascal, ReservedIn(form)).From(path.stem().string() + " model", "my");
}

std::vector<Fillings> FillingsOf(const std::vector<TensorInfo>& ports, const ClassTemplate& form,
                                 Identifiers members, std::string_view fallback) {
  std::vector<Fillings> all;
  all.reserve(ports.size());
  for (const TensorInfo& port : ports) {
    all.push_back({{"$MEMBER", members.From(port.name, fallback)},
                   {"$NAME", Literal(form, port.name)},
                   {"$TYPE", TypeText(port.dtype, port.shape)}});
  }
  return all;
}

std::string Repeat(const PortTemplate& part, const std::vector<Fillings>& ports) {
  return absl::StrJoin(ports, part.separator, [&](std::string* text, const Fillings& port) {
    *text += absl::StrReplaceAll(part.text, port);
  });
}

void FillNamespace(const std::string& name, const ClassTemplate& form, Fillings& fillings) {
  fillings["$OPEN"] = fillings["$CLOSE"] = "";
  if (name.empty()) return;
  const std::vector<std::string> parts =
      absl::StrSplit(absl::StrReplaceAll(name, {{"::", "."}}), '.');
  for (const std::string& part : parts) CheckIdentifier("--namespace", part, form.keywords);
  const Fillings joined = {{"$NAMESPACE", absl::StrJoin(parts, form.namespace_separator)}};
  fillings["$OPEN"] = absl::StrReplaceAll(form.open_namespace, joined);
  fillings["$CLOSE"] = absl::StrReplaceAll(form.close_namespace, joined);
}

// A pipe or a terminal, such as /dev/stdout, has no contents to lose.
bool IsStream(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  return is_fifo(status) || is_character_file(status);
}

}  // namespace

void Bind(const BindFlags& flags, InputFiles input_files) {
  const ClassTemplate& form = TemplateFor(flags.language);
  const std::string reserved = ReservedIn(form);
  if (!flags.class_name.empty()) CheckIdentifier("--class", flags.class_name, reserved);
  const ModelSummary model = skiff::Inspect(flags.path, flags.function);
  const auto inputs = FillingsOf(model.inputs, form, {form.input_casing, reserved}, "input");
  const auto outputs = FillingsOf(model.outputs, form, {form.output_casing, reserved}, "output");

  Fillings fillings = {
      {"$CLASS", flags.class_name.empty() ? DefaultClassName(flags.path, form) : flags.class_name},
      {"$ARGUMENTS", Repeat({.placeholder = "", .for_inputs = true, .text = "$MEMBER, "}, inputs)},
      {"$COMMA", inputs.empty() ? "" : ", "}};
  // Loading picks `forward` where there is one, and any other function must be asked for.
  fillings["$KEEP"] =
      absl::StrReplaceAll(model.function == "forward" ? form.keep_model : form.keep_function,
                          {{"$NAME", Literal(form, model.function)}});
  FillNamespace(flags.namespace_name, form, fillings);
  for (const PortTemplate& part : form.ports) {
    fillings[part.placeholder] = Repeat(part, part.for_inputs ? inputs : outputs);
  }
  const std::string code = absl::StrReplaceAll(form.text, fillings);
  if (flags.output.empty()) {
    std::cout << code;
  } else if (IsStream(flags.output)) {
    if (!(std::ofstream(flags.output) << code << std::flush)) {
      throw std::runtime_error("cannot write " + flags.output);
    }
  } else {
    for (const std::filesystem::path& file : model.files) input_files.Add(file);
    input_files.CheckMayWrite("--output", flags.output);
    WriteOutput(flags.output, code);
  }
}

}  // namespace skiff::cli
