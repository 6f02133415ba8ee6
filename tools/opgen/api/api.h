// The files of schema/api/, read and checked.
#ifndef SKIFF_TOOLS_OPGEN_API_API_H_
#define SKIFF_TOOLS_OPGEN_API_API_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/opgen/api/types.h"

namespace skiff::opgen::api {

struct SchemaFile {
  // Without its folder and ".pbtxt".
  std::string name;
  def::File contents = {};
};

struct Api {
  // Reads every .pbtxt file in `folders`. An error gives the file, the line and the cause.
  static absl::StatusOr<Api> Load(const std::vector<std::filesystem::path>& folders);

  // Null if there is none of that name.
  const Type* Find(std::string_view name) const;
  // The type of a field, a parameter or a return value that has been checked.
  const Type& TypeOf(const auto& typed) const { return *Find(typed.type()); }

  // As Type::is_sent.
  bool IsSent(const def::Result& result) const;
  // The fields that lead from `options` to a log: {load_options, log}. None if it holds no log.
  std::vector<const def::Field*> PathToLog(const def::Options& options) const;

  // Each comes after those that it imports. The types point into them.
  std::vector<std::unique_ptr<const SchemaFile>> files;
  std::map<std::string, Type, std::less<>> types;
};

// Whether the field travels in its record's packet. A log is relayed after the call instead.
inline bool IsPacked(const def::Field& field) { return field.has_type() && field.type() != "log"; }

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_API_H_
