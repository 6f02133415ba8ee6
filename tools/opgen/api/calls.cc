#include "tools/opgen/api/calls.h"

#include "absl/strings/str_cat.h"
#include "core/schema/names.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

struct ImageForm {
  std::string_view type;
  // Empty keeps the parameter's own.
  std::string_view name;
  std::string_view doc;
};
constexpr std::array<ImageForm, 3> kImageForms = {
    {{"path", "", "The image is a file."},
     {"bytes", "encoded", "The image is a file's contents."},
     {"pixels", "pixels", "The image is already decoded."}}};

Call CallOf(const Api& api, const def::Class& declared, const def::Method& method,
            bool is_factory) {
  Call call{.method = &method,
            .returns = api.Find(is_factory ? declared.name() : method.returns().type()),
            .is_factory = is_factory,
            .native = declared.name() + CamelCase(method.name())};
  for (const def::Method::Parameter& parameter : method.parameter()) {
    const Type& type = api.TypeOf(parameter);
    if (type.name == "image") call.image = static_cast<int>(call.parameters.size());
    if (type.options != nullptr && !api.PathToLog(*type.options).empty()) {
      call.log_parameter = parameter.name();
      call.path_to_log = api.PathToLog(*type.options);
    }
    call.parameters.push_back({parameter.name(), &type});
  }
  return call;
}

void AddOverloads(const Api& api, const Call& call, std::vector<Call>& calls) {
  if (call.image < 0) {
    calls.push_back(call);
    return;
  }
  for (const ImageForm& form : kImageForms) {
    Call& overload = calls.emplace_back(call);
    overload.native += CamelCase(form.type);
    overload.image_doc = form.doc;
    Parameter& image = overload.parameters[call.image];
    image.type = api.Find(form.type);
    if (!form.name.empty()) image.name = form.name;
  }
}

}  // namespace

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
      arguments.push_back(name);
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

}  // namespace skiff::opgen::api
