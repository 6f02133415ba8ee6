#include "tools/opgen/library.h"

#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/keywords.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

absl::Status CheckDottedName(const std::string& name, std::string_view keywords,
                             std::string_view what) {
  for (const std::string_view part : absl::StrSplit(name, '.')) {
    if (!IsIdentifier(part) || IsAmong(part, keywords)) {
      return InvalidArgument(Quoted(name), " cannot be a ", what);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Library::Check() const {
  if (!IsSnakeCase(name) || IsAmong(name, kCppKeywords) || IsAmong(name, " skiff std ")) {
    return InvalidArgument("a library's name is its C++ namespace, in snake_case; ", Quoted(name),
                           " cannot be one");
  }
  SKIFF_RETURN_IF_ERROR(CheckDottedName(java_package, kJavaKeywords, "Java package"));
  return CheckDottedName(csharp_namespace, kCsharpKeywords, "C# namespace");
}

std::string Library::ClassName() const {
  return CamelCase(name) + (name.ends_with("_ops") ? "" : "Ops");
}

Files EmitLibrary(const Library& library, const Catalog& catalog) {
  Files files;
  for (const auto emit : {EmitPlugin, EmitCppCalls, EmitJavaCalls, EmitCsharpCalls}) {
    emit(library, catalog, files);
  }
  files[library.name + ".md"] = ReferencePage(library.name, catalog.PublicOps(), catalog);
  return files;
}

}  // namespace skiff::opgen
