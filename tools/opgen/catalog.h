#ifndef SKIFF_TOOLS_OPGEN_CATALOG_H_
#define SKIFF_TOOLS_OPGEN_CATALOG_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "tools/opgen/spec_storage.h"

namespace skiff::schema {
class OpDef;
}  // namespace skiff::schema

namespace skiff::opgen {

// Each enum's values, sorted.
using Enums = std::map<std::string, std::vector<std::string>, std::less<>>;

// Everything under schema/, checked. The emitters read this and nothing else.
struct Catalog {
  // `folder` holds bookkeeping.pbtxt and ops/FAMILY/OP.pbtxt. An error has one line,
  // "FILE:LINE: cause", for each faulty schema.
  static absl::StatusOr<Catalog> Load(const std::filesystem::path& folder);

  const OpSpec* Find(std::string_view name) const;
  // Those that users can call: all but the internal ones.
  std::vector<const OpSpec*> PublicOps() const;
  std::map<std::string_view, std::vector<const OpSpec*>> Families() const;

  // Sorted by name.
  std::vector<OpSpec> ops;
  // Each op as its file gives it.
  std::map<std::string_view, const schema::OpDef*> defs;
  Enums enums;
  // For each op whose kernel body has a CUDA function, the dtypes that it takes.
  std::map<std::string_view, DataTypeSet> cuda_dtypes;
  NameList bookkeeping_names;
  NameList bookkeeping_suffixes;

  SpecStorage storage;
  // The parsed files, which the specs point into.
  std::vector<std::shared_ptr<const void>> sources;
};

// The schema files under `folder`, sorted by op.
std::vector<std::filesystem::path> FindSchemaFiles(const std::filesystem::path& folder);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_CATALOG_H_
