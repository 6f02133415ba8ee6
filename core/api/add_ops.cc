#include "skiff/add_ops.h"

#include "core/api/errors.h"
#include "core/plugin/added_ops.h"

namespace skiff {

std::vector<std::string> RegisterOps(const std::filesystem::path& path) {
  return Guarded([&] { return ValueOrThrow(AddSchemaFiles(path)); });
}

std::vector<std::string> RegisterOpText(std::string_view schema) {
  return Guarded([&] { return ValueOrThrow(AddSchemaText(schema)); });
}

std::vector<std::string> LoadOpLibrary(const std::filesystem::path& path) {
  return Guarded([&] { return ValueOrThrow(AddOpLibrary(path)); });
}

}  // namespace skiff
