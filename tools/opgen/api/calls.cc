#include "tools/opgen/api/calls.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/schema/names.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

struct FileForm {
  std::string_view type;
  // Empty keeps the parameter's own.
  std::string_view name;
  std::string_view doc;
};
constexpr std::array<FileForm, 3> kFileForms = {{{"path", "", "a file."},
                                                 {"bytes", "encoded", "a file's contents."},
                                                 {"pixels", "pixels", "already decoded."}}};

Call CallOf(const Api& api, const def::Class& declared, const def::Method& method,
            bool is_factory) {
  Call call{.method = &method,
            .returns = api.Find(is_factory ? declared.name() : method.returns().type()),
            .is_factory = is_factory,
            .native = declared.name() + CamelCase(method.name())};
  for (const def::Method::Parameter& parameter : method.parameter()) {
    const Type& type = api.TypeOf(parameter);
    if (type.is_file()) call.file = static_cast<int>(call.parameters.size());
    if (type.options != nullptr && !api.PathToLog(*type.options).empty()) {
      call.log_parameter = parameter.name();
      call.path_to_log = api.PathToLog(*type.options);
    }
    call.parameters.push_back({parameter.name(), &type});
  }
  return call;
}

void AddOverloads(const Api& api, const Call& call, std::vector<Call>& calls) {
  if (call.file < 0) {
    calls.push_back(call);
    return;
  }
  for (const FileForm& form : kFileForms) {
    if (form.type == "pixels" && call.parameters[call.file].type->name != "image") continue;
    Call& overload = calls.emplace_back(call);
    overload.native += CamelCase(form.type);
    overload.file_doc = call.FileIs(form.doc);
    Parameter& file = overload.parameters[call.file];
    file.type = api.Find(form.type);
    if (!form.name.empty()) file.name = form.name;
  }
}

}  // namespace

bool Call::has_async_form() const {
  // The caller might close a tensor or an object before the work has begun.
  const auto is_borrowed = [](const Parameter& one) {
    return one.type->name == "tensor" || one.type->object != nullptr;
  };
  const auto is_value = [](const Parameter& one) {
    return one.type->is_scalar() || one.type->options != nullptr;
  };
  return is_stoppable() && returns != nullptr && std::ranges::none_of(parameters, is_borrowed) &&
         (file >= 0 || std::ranges::all_of(parameters, is_value));
}

std::string Call::FileIs(std::string_view form) const {
  return absl::StrCat("The ", method->parameter(file).name(), " is ", form);
}

std::vector<std::string> Call::Supplied(Language language) const {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    if (parameter.type->options == nullptr) names.push_back(VariableName(language, parameter.name));
  }
  return names;
}

std::string Call::LogPath(Language language) const {
  std::string path;
  for (const def::Field* field : path_to_log) {
    absl::StrAppend(&path, language == Language::kCsharp ? "?." : ".", FieldName(language, *field));
  }
  return path;
}

std::vector<std::string> Call::Arguments(Language language) const {
  std::vector<std::string> arguments;
  for (const Parameter& parameter : parameters) {
    const std::string name = VariableName(language, parameter.name);
    if (parameter.type->name == "pixels") {
      for (const PixelsField& field : kPixelsFields) {
        arguments.push_back(name + "." + MethodName(language, field.name));
      }
    } else {
      const bool is_handle = language == Language::kCsharp && parameter.type->object != nullptr;
      arguments.push_back(is_handle ? name + ".Handle" : name);
    }
  }
  return arguments;
}

std::string Call::ReturnType(Language language) const {
  return returns != nullptr ? TypeName(language, *returns, method->returns().list()) : "void";
}

std::vector<Call> CallsOf(const Api& api, const def::Class& declared) {
  std::vector<Call> calls;
  for (const def::Method& factory : declared.factory()) {
    AddOverloads(api, CallOf(api, declared, factory, /*is_factory=*/true), calls);
  }
  for (const def::Method& method : declared.method()) {
    AddOverloads(api, CallOf(api, declared, method, /*is_factory=*/false), calls);
  }
  return calls;
}

const Call* MemberOf(const def::Class& declared, const std::vector<Call>& calls) {
  const auto found = std::ranges::find(calls, declared.sequence().member(),
                                       [](const Call& call) { return call.method->name(); });
  return found != calls.end() ? &*found : nullptr;
}

}  // namespace skiff::opgen::api
