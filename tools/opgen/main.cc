// opgen: turns the schemas into generated/.
#include <exception>
#include <iostream>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/output_folder.h"

namespace skiff::opgen {
namespace {

struct Flags {
  std::string schema = "schema";
  std::string output = "generated";
  bool check = false;
};

absl::Status Generate(const Flags& flags) {
  SKIFF_ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(flags.schema));
  const Files files = EmitAll(catalog);
  if (!flags.check) return UpdateFolder(flags.output, files);
  const std::vector<std::string> stale = StalePaths(flags.output, files);
  if (stale.empty()) return absl::OkStatus();
  return InvalidArgument(
      flags.output,
      " does not match the schemas; run `tools/dev generate`. Stale: ", absl::StrJoin(stale, ", "));
}

}  // namespace
}  // namespace skiff::opgen

int main(int argc, char** argv) try {
  skiff::opgen::Flags flags;
  CLI::App app("Generates Skiff's op code from the schemas.", "opgen");
  app.add_option("--schema", flags.schema, "The folder that holds ops/ and bookkeeping.pbtxt");
  app.add_option("--output", flags.output, "The folder to write");
  app.add_flag("--check", flags.check, "Write nothing, and fail if the output is out of date");
  CLI11_PARSE(app, argc, argv);
  const absl::Status status = skiff::opgen::Generate(flags);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "opgen: " << error.what() << '\n';
  return 1;
}
