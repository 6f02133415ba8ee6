#include "tools/opgen/api/api.h"

#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/schema/catalog.h"
#include "core/schema/names.h"
#include "core/schema/schema_file.h"
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/checker.h"

namespace skiff::opgen::api {
namespace {

namespace fs = std::filesystem;

// Reads each file after those that it imports, and declares each type once it has been checked. So
// whatever the checker can find is sound, and no record can hold itself.
class Loader {
 public:
  Loader(std::map<std::string, fs::path> paths, Api& api) : paths_(std::move(paths)), api_(api) {}

  absl::Status LoadAll() {
    for (const auto& [name, path] : paths_) SKIFF_RETURN_IF_ERROR(Load(name));
    return absl::OkStatus();
  }

 private:
  absl::Status Load(const std::string& name) {
    if (loaded_.contains(name)) return absl::OkStatus();
    const fs::path& path = paths_.at(name);
    auto file = std::make_unique<SchemaFile>(name);
    google::protobuf::TextFormat::ParseInfoTree tree;
    SKIFF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    SKIFF_ASSIGN_OR_RETURN(const Location at,
                           ParseSchema(path.string(), text, file->contents, tree));
    if (!IsSnakeCase(name)) return at.Error("the file's name must be in snake_case");
    begun_.insert(name);
    SKIFF_RETURN_IF_ERROR(LoadImports(file->contents, at));
    SKIFF_RETURN_IF_ERROR(DeclareAll(*file, at));
    loaded_.insert(name);
    api_.files.push_back(std::move(file));
    return absl::OkStatus();
  }

  absl::Status LoadImports(const def::File& file, const Location& at) {
    return ForEach(file.import(), at, "import",
                   [&](const std::string& name, const Location& import) {
                     if (!paths_.contains(name))
                       return import.Error("there is no file ", Quoted(name));
                     if (begun_.contains(name) && !loaded_.contains(name)) {
                       return import.Error("importing ", Quoted(name), " makes a cycle");
                     }
                     return Load(name);
                   });
  }

  absl::Status DeclareAll(const SchemaFile& file, const Location& at) {
    const Checker checker(api_, file);
    const auto declare = [&](const auto& declared, const Location& place) {
      SKIFF_RETURN_IF_ERROR(checker.Check(declared, place));
      return Declare(DeclaredType(declared), file, place);
    };
    SKIFF_RETURN_IF_ERROR(checker.CheckIncludes(at));
    SKIFF_RETURN_IF_ERROR(ForEach(file.contents.enum_(), at, "enum", declare));
    SKIFF_RETURN_IF_ERROR(DeclareResults(file.contents.result(), /*outer=*/nullptr, file, at));
    SKIFF_RETURN_IF_ERROR(ForEach(file.contents.options(), at, "options", declare));
    return ForEach(file.contents.class_(), at, "class", declare);
  }

  absl::Status DeclareResults(const Repeated<def::Result>& results, const Type* outer,
                              const SchemaFile& file, const Location& at) {
    return ForEach(results, at, "result", [&](const def::Result& result, const Location& place) {
      const Type type = DeclaredType(result, outer);
      SKIFF_RETURN_IF_ERROR(DeclareResults(result.result(), &type, file, place));
      SKIFF_RETURN_IF_ERROR(Checker(api_, file).Check(result, outer != nullptr, place));
      return Declare(type, file, place);
    });
  }

  absl::Status Declare(Type type, const SchemaFile& file, const Location& at) {
    if (const Type* other = api_.Find(type.name)) {
      return at.Field("name").Error(Quoted(type.name), " is already declared in ", other->file,
                                    ".pbtxt");
    }
    type.file = file.name;
    type.headers = {"skiff/" + file.name + ".h"};
    api_.types[type.name] = type;
    return absl::OkStatus();
  }

  const std::map<std::string, fs::path> paths_;
  Api& api_;
  std::set<std::string> begun_;
  std::set<std::string> loaded_;
};

void MarkAsSent(Api& api, const std::string& name) {
  Type& type = api.types.at(name);
  if (type.result == nullptr) return;
  type.is_sent = true;
  for (const def::Field& field : type.result->field()) MarkAsSent(api, field.type());
}

}  // namespace

absl::StatusOr<Api> Api::Load(const std::vector<fs::path>& folders) {
  std::map<std::string, fs::path> paths;
  for (const fs::path& folder : folders) {
    SKIFF_ASSIGN_OR_RETURN(const std::vector<fs::path> found, FindSchemaFiles(folder));
    for (const fs::path& path : found) {
      const auto [entry, is_new] = paths.emplace(path.stem().string(), path);
      if (is_new) continue;
      return InvalidArgument(path.string(), ":1: it has the name of ", entry->second.string());
    }
  }
  Api api;
  for (const Type& type : BuiltInTypes()) api.types[type.name] = type;
  SKIFF_RETURN_IF_ERROR(Loader(std::move(paths), api).LoadAll());
  for (const auto& [name, type] : api.types) {
    if (type.object == nullptr) continue;
    for (const Call& call : CallsOf(api, *type.object)) {
      for (const Parameter& parameter : call.parameters) MarkAsSent(api, parameter.type->name);
    }
  }
  return api;
}

const Type* Api::Find(std::string_view name) const {
  const auto found = types.find(name);
  return found != types.end() ? &found->second : nullptr;
}

bool Api::IsSent(const def::Result& result) const {
  return std::ranges::any_of(types, [&](const auto& entry) {
    return entry.second.result == &result && entry.second.is_sent;
  });
}

std::vector<const def::Field*> Api::PathToLog(const def::Options& options) const {
  for (const def::Field& field : options.field()) {
    if (field.type() == "log") return {&field};
    if (!field.has_type() || TypeOf(field).options == nullptr) continue;
    std::vector<const def::Field*> path = PathToLog(*TypeOf(field).options);
    if (path.empty()) continue;
    path.insert(path.begin(), &field);
    return path;
  }
  return {};
}

}  // namespace skiff::opgen::api
