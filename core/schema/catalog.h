#ifndef SKIFF_CORE_SCHEMA_CATALOG_H_
#define SKIFF_CORE_SCHEMA_CATALOG_H_

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/schema/spec_storage.h"

namespace skiff::schema {
class OpDef;
}  // namespace skiff::schema

namespace skiff {

// Each enum's values, sorted.
using Enums = std::map<std::string, std::vector<std::string>, std::less<>>;

struct SchemaText {
  // What errors call it.
  std::string file;
  std::string text;
  std::string family;
};

// The functions of a kernel body that share a name. An empty set of dtypes means that there is none
// for that device.
struct KernelVariant {
  // Empty for the op's main functions.
  std::string_view name;
  DataTypeSet cpu_dtypes;
  DataTypeSet cuda_dtypes;
  // Whether each function has one that packs, and the CPU's one for regions.
  bool packs = false;
  bool has_regions = false;
};

// A set of schemas, checked and made into tables. An error has one line, "FILE:LINE: cause", for
// each faulty schema.
struct Catalog {
  // The built-in ops. `folder` holds bookkeeping.pbtxt and ops/FAMILY/OP.pbtxt.
  static absl::StatusOr<Catalog> Load(const std::filesystem::path& folder);
  // Ops to add to those of `base`, in the order of `texts`. They may call its public ops.
  static absl::StatusOr<Catalog> Extend(absl::Span<const OpSpec* const> base,
                                        bool (*is_built_in)(const OpSpec&),
                                        absl::Span<const SchemaText> texts);

  // The op that one of these ops means by that name, or null.
  const OpSpec* Find(std::string_view name) const;
  // Those that users can call: all but the internal ones.
  std::vector<const OpSpec*> PublicOps() const;
  std::map<std::string_view, std::vector<const OpSpec*>> Families() const;
  // The main one is first. Empty for a view, and for an op without a kernel body.
  absl::Span<const KernelVariant> VariantsOf(const OpSpec& op) const;

  // From Load, they are sorted by name.
  std::vector<OpSpec> ops;
  // Empty from Load.
  std::vector<const OpSpec*> base;
  bool (*is_built_in)(const OpSpec&) = nullptr;
  // Each op's DefinitionText.
  std::map<std::string_view, std::string> definitions;
  Enums enums;
  std::map<std::string_view, std::vector<KernelVariant>> variants;
  NameList bookkeeping_names;
  NameList bookkeeping_suffixes;

  SpecStorage storage;
  // The parsed files, which the specs point into.
  std::vector<std::shared_ptr<const void>> sources;
};

// The .pbtxt files in `folder` and below, sorted by name.
absl::StatusOr<std::vector<std::filesystem::path>> FindSchemaFiles(
    const std::filesystem::path& folder);

// The schema as protobuf text, without its examples, and in one layout however it was written.
std::string DefinitionText(schema::OpDef def);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_CATALOG_H_
