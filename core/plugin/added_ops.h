// Each function adds all of its ops to the registry, or none, and returns their names. Thread-safe.
#ifndef SKIFF_CORE_PLUGIN_ADDED_OPS_H_
#define SKIFF_CORE_PLUGIN_ADDED_OPS_H_

#include <filesystem>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"

namespace skiff::schema {
class Example;
}  // namespace skiff::schema

namespace skiff {

// Runs one example of an op, and fails unless it holds.
using ExampleCheck = absl::FunctionRef<absl::Status(const OpSpec&, const schema::Example&)>;

// `path` is a file, or a folder of them.
absl::StatusOr<Strings> AddSchemaFiles(const std::filesystem::path& path, ExampleCheck check);
absl::StatusOr<Strings> AddSchemaText(std::string_view text, ExampleCheck check);
absl::StatusOr<Strings> AddOpLibrary(const std::filesystem::path& path, ExampleCheck check);

}  // namespace skiff

#endif  // SKIFF_CORE_PLUGIN_ADDED_OPS_H_
