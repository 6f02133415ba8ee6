// opgen: turns the schemas into generated/, or a plug-in's schemas into its code.
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/str_join.h"
#include "core/schema/schema_file.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/library.h"
#include "tools/opgen/output_folder.h"
#include "tools/opgen/starter.h"

namespace skiff::opgen {
namespace {

struct Flags {
  std::string schema = "schema";
  std::vector<std::filesystem::path> api_folders;
  std::string output = "generated";
  std::string core;
  bool check = false;
  Library library;
  std::vector<std::string> library_schemas;
};

absl::Status GenerateLibrary(const Flags& flags, const Catalog& built_in) {
  SKIFF_RETURN_IF_ERROR(flags.library.Check());
  Library library = flags.library;
  std::vector<SchemaText> texts;
  for (const std::string& file : flags.library_schemas) {
    SKIFF_ASSIGN_OR_RETURN(std::string text, ReadFile(file));
    library.schemas.push_back(text);
    texts.push_back({file, std::move(text), library.name});
  }
  std::vector<const OpSpec*> base;
  base.reserve(built_in.ops.size());
  for (const OpSpec& op : built_in.ops) base.push_back(&op);
  SKIFF_ASSIGN_OR_RETURN(const Catalog catalog,
                         Catalog::Extend(base, [](const OpSpec&) { return true; }, texts));
  return UpdateFolder(flags.output, EmitLibrary(library, catalog));
}

absl::Status Generate(const Flags& flags) {
  SKIFF_ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(flags.schema));
  if (!flags.library_schemas.empty()) return GenerateLibrary(flags, catalog);
  std::vector<std::filesystem::path> api_folders = flags.api_folders;
  api_folders.emplace_back(flags.schema + "/api");
  SKIFF_ASSIGN_OR_RETURN(const api::Api api, api::Api::Load(api_folders));
  Files files = EmitAll(catalog);
  api::EmitAll(api, files);
  if (flags.check) {
    const std::vector<std::string> stale = StalePaths(flags.output, files);
    if (stale.empty()) return absl::OkStatus();
    return InvalidArgument(flags.output,
                           " does not match the schemas; run `tools/dev generate`. Stale: ",
                           absl::StrJoin(stale, ", "));
  }
  SKIFF_RETURN_IF_ERROR(UpdateFolder(flags.output, files));
  if (flags.core.empty()) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(const Strings starters, WriteMissingStarters(catalog, flags.core));
  for (const std::string& path : starters) std::cout << "Wrote " << path << " for you to fill in\n";
  return absl::OkStatus();
}

}  // namespace
}  // namespace skiff::opgen

int main(int argc, char** argv) try {
  skiff::opgen::Flags flags;
  CLI::App app("Generates Skiff's ops and API from the schemas.", "opgen");
  app.allow_windows_style_options(false);
  app.add_option("--schema", flags.schema,
                 "The folder that holds ops/, api/ and bookkeeping.pbtxt");
  app.add_option("--api", flags.api_folders, "A folder of further API schemas")
      ->allow_extra_args(false);
  app.add_option("--output", flags.output, "The folder to write");
  app.add_option("--core", flags.core, "The sources; a kernel that they lack gets a starting file");
  CLI::Option* check =
      app.add_flag("--check", flags.check, "Write nothing, and fail if the output is out of date");
  CLI::Option* library =
      app.add_option("--library", flags.library.name, "Generate a plug-in of this name instead")
          ->excludes(check);
  library->needs(
      app.add_option("SCHEMAS", flags.library_schemas, "The plug-in's ops")->needs(library));
  app.add_option("--java-package", flags.library.java_package)->capture_default_str();
  app.add_option("--csharp-namespace", flags.library.csharp_namespace)->capture_default_str();
  argv = app.ensure_utf8(argv);
  CLI11_PARSE(app, argc, argv);
  const absl::Status status = skiff::opgen::Generate(flags);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "opgen: " << error.what() << '\n';
  return 1;
}
