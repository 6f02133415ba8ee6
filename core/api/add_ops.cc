#include "skiff/add_ops.h"

#include "core/api/errors.h"
#include "core/api/examples.h"
#include "core/plugin/added_ops.h"

namespace skiff {

std::vector<std::string> RegisterOps(const std::filesystem::path& path) {
  return Guarded([&] { return ValueOrThrow(AddSchemaFiles(path, CheckExample)); });
}

std::vector<std::string> RegisterOpText(std::string_view schema) {
  return Guarded([&] { return ValueOrThrow(AddSchemaText(schema, CheckExample)); });
}

std::vector<std::string> LoadOpLibrary(const std::filesystem::path& path) {
  return Guarded([&] { return ValueOrThrow(AddOpLibrary(path, CheckExample)); });
}

}  // namespace skiff
