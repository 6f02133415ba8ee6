#include "tools/opgen/catalog.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "schema/op_def.pb.h"
#include "tools/opgen/check_expressions.h"
#include "tools/opgen/names.h"
#include "tools/opgen/schema_file.h"
#include "tools/opgen/spec_builder.h"

namespace skiff::opgen {
namespace {

struct Source {
  std::filesystem::path path;
  schema::OpDef def;
  google::protobuf::TextFormat::ParseInfoTree tree;
};

struct ParsedOp {
  const Source* source;
  Location location;
};

// Collects one error from each schema, so that a build shows them all.
class Errors {
 public:
  bool Add(const absl::Status& status) {
    if (!status.ok()) messages_.emplace_back(status.message());
    return status.ok();
  }
  absl::Status status() const {
    return messages_.empty() ? absl::OkStatus() : InvalidArgument(absl::StrJoin(messages_, "\n"));
  }

 private:
  std::vector<std::string> messages_;
};

Enums CollectEnums(const std::vector<ParsedOp>& parsed) {
  std::map<std::string, std::set<std::string>> values;
  for (const ParsedOp& op : parsed) {
    for (const schema::AttrDef& attr : op.source->def.def().attrs()) {
      if (attr.has_enum_())
        values[attr.enum_()].insert(attr.allowed().begin(), attr.allowed().end());
    }
  }
  Enums enums;
  for (const auto& [name, sorted] : values) enums[name].assign(sorted.begin(), sorted.end());
  return enums;
}

absl::Status CheckFileName(const ParsedOp& op) {
  const std::filesystem::path& path = op.source->path;
  if (path.stem() != op.source->def.type()) {
    return op.location.Field("type").Error("op ", Quoted(op.source->def.type()),
                                           " must be in a file of that name");
  }
  if (!IsSnakeCase(path.parent_path().filename().string())) {
    return op.location.Error("the name of an op's folder must be in snake_case");
  }
  return absl::OkStatus();
}

// Two ops may not share a name, nor a spelling unless each says when it applies.
absl::Status CheckUnique(const OpSpec& op, const Catalog& catalog, const Location& location) {
  for (const OpSpec& other : catalog.ops) {
    if (&other == &op) break;
    if (CamelCase(other.name) == CamelCase(op.name)) {
      return location.Error("op '", other.name, "' of family '", other.family, "' has this name");
    }
    for (const SpellingSpec& mine : op.spellings) {
      for (const SpellingSpec& theirs : other.spellings) {
        if (mine.format == theirs.format && mine.type == theirs.type &&
            (mine.when.empty() || theirs.when.empty())) {
          return location.Field(mine.format == Format::kPir ? "pir" : "legacy")
              .Error("op '", other.name, "' is also spelled ", Quoted(mine.type),
                     "; each needs a `when`");
        }
      }
    }
  }
  return absl::OkStatus();
}

absl::Status LoadBookkeeping(const std::filesystem::path& path, Catalog& catalog) {
  auto bookkeeping = std::make_shared<schema::Bookkeeping>();
  google::protobuf::TextFormat::ParseInfoTree tree;
  SKIFF_RETURN_IF_ERROR(ParseSchemaFile(path, *bookkeeping, tree).status());
  catalog.bookkeeping_names = catalog.storage.KeepNames(bookkeeping->name());
  catalog.bookkeeping_suffixes = catalog.storage.KeepNames(bookkeeping->numbered_suffix());
  catalog.sources.push_back(std::move(bookkeeping));
  return absl::OkStatus();
}

}  // namespace

std::vector<std::filesystem::path> FindSchemaFiles(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "ops")) {
    if (entry.path().extension() == ".pbtxt") paths.push_back(entry.path());
  }
  std::ranges::sort(paths, {}, [](const auto& path) { return std::pair(path.stem(), path); });
  return paths;
}

absl::StatusOr<Catalog> Catalog::Load(const std::filesystem::path& folder) {
  Catalog catalog;
  SKIFF_RETURN_IF_ERROR(LoadBookkeeping(folder / "bookkeeping.pbtxt", catalog));

  Errors errors;
  std::vector<ParsedOp> parsed;
  for (const std::filesystem::path& path : FindSchemaFiles(folder)) {
    auto source = std::make_shared<Source>();
    source->path = path;
    const auto location = ParseSchemaFile(path, source->def, source->tree);
    if (errors.Add(location.status())) parsed.push_back({source.get(), *location});
    catalog.sources.push_back(std::move(source));
  }

  catalog.enums = CollectEnums(parsed);
  for (const ParsedOp& op : parsed) {
    auto spec = BuildSpec(op.source->def, op.location, catalog.enums, catalog.storage);
    if (!errors.Add(spec.status()) || !errors.Add(CheckFileName(op))) continue;
    spec->family = catalog.storage.Keep(op.source->path.parent_path().filename().string());
    catalog.ops.push_back(*spec);
    catalog.defs[spec->name] = &op.source->def;
    const schema::OpDef::Kernel& kernel = op.source->def.kernel();
    if (kernel.has_cuda()) catalog.cuda_dtypes[spec->name] = DataTypesOf(kernel.cuda().dtypes());
  }
  SKIFF_RETURN_IF_ERROR(errors.status());

  // What follows looks at other ops, so all of them must be sound first.
  for (size_t i = 0; i < parsed.size(); ++i) {
    errors.Add(CheckUnique(catalog.ops[i], catalog, parsed[i].location));
    errors.Add(CheckExpressions(catalog.ops[i], catalog, parsed[i].location));
  }
  SKIFF_RETURN_IF_ERROR(errors.status());
  return catalog;
}

const OpSpec* Catalog::Find(std::string_view name) const {
  const int index = IndexOf<OpSpec>(ops, name);
  return index == kAbsent ? nullptr : &ops[index];
}

std::vector<const OpSpec*> Catalog::PublicOps() const {
  std::vector<const OpSpec*> found;
  for (const OpSpec& op : ops) {
    if (!op.internal) found.push_back(&op);
  }
  return found;
}

std::map<std::string_view, std::vector<const OpSpec*>> Catalog::Families() const {
  std::map<std::string_view, std::vector<const OpSpec*>> families;
  for (const OpSpec& op : ops) families[op.family].push_back(&op);
  return families;
}

}  // namespace skiff::opgen
