#include "core/schema/catalog.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/ops/expression.h"
#include "core/schema/check_expressions.h"
#include "core/schema/names.h"
#include "core/schema/reserved_names.h"
#include "core/schema/schema_file.h"
#include "core/schema/spec_builder.h"
#include "schema/op_def.pb.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

struct Source {
  schema::OpDef def;
  google::protobuf::TextFormat::ParseInfoTree tree;
};

struct ParsedOp {
  const SchemaText& text;
  const schema::OpDef& def;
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
    for (const schema::AttrDef& attr : op.def.def().attrs()) {
      if (attr.has_enum_())
        values[attr.enum_()].insert(attr.allowed().begin(), attr.allowed().end());
    }
  }
  Enums enums;
  for (const auto& [name, sorted] : values) enums[name].assign(sorted.begin(), sorted.end());
  return enums;
}

absl::Status CheckCanBeBuiltIn(const ParsedOp& op) {
  if (fs::path(op.text.file).stem() != op.def.type()) {
    return op.location.Field("type").Error("op ", Quoted(op.def.type()),
                                           " must be in a file of that name");
  }
  if (!IsSnakeCase(op.text.family)) {
    return op.location.Error("the name of an op's folder must be in snake_case");
  }
  return op.def.example().empty() ? op.location.Error("the op needs an `example`")
                                  : absl::OkStatus();
}

absl::Status CheckCanBeAdded(const ParsedOp& op) {
  const auto refuse = [&](std::string_view message, std::string_view field) {
    return op.location.Field(message).Error("only a built-in op can have `", field, "`");
  };
  if (op.def.traits().has_view_of()) return refuse("traits", "view_of");
  if (op.def.traits().has_epilogue_channels()) return refuse("traits", "epilogue_channels");
  if (op.def.traits().has_uses_arrays()) return refuse("traits", "uses_arrays");
  if (op.def.traits().has_shape_only()) return refuse("traits", "shape_only");
  if (op.def.traits().has_level_step()) return refuse("traits", "level_step");
  if (!op.def.rewrite().empty()) return refuse("rewrite", "rewrite");
  if (!op.def.kernel().variant().empty()) return refuse("kernel", "variant");
  if (op.def.kernel().regions()) return refuse("kernel", "regions");
  return op.def.kernel().packs().empty() ? absl::OkStatus() : refuse("kernel", "packs");
}

std::vector<KernelVariant> ListVariants(const schema::OpDef::Kernel& kernel) {
  const auto taken = [](bool is_given, const auto& device) {
    return is_given ? DataTypesOf(device.dtypes()) : DataTypeSet();
  };
  std::vector<KernelVariant> variants = {{"", taken(true, kernel.cpu()),
                                          taken(kernel.has_cuda(), kernel.cuda()),
                                          !kernel.packs().empty(), kernel.regions()}};
  for (const schema::OpDef::Variant& variant : kernel.variant()) {
    variants.push_back({variant.name(), taken(variant.has_cpu(), variant.cpu()),
                        taken(variant.has_cuda(), variant.cuda()), variant.packs()});
  }
  return variants;
}

// A dtype may have one function on each device. It must have one on the CPU, or else a composite.
absl::Status CheckVariants(const OpSpec& op, absl::Span<const KernelVariant> variants,
                           const Location& at) {
  for (const KernelVariant& variant : variants.subspan(1)) {
    if (!IsSnakeCase(variant.name) ||
        std::ranges::count(variants, variant.name, &KernelVariant::name) > 1) {
      return at.Error("variant ", Quoted(variant.name), " needs a name of its own, in snake_case");
    }
  }
  const auto typed = std::ranges::find(op.inputs, 0, &OperandSpec::type_var);
  for (int i = 0; i < kDataTypeCount; ++i) {
    const auto dtype = static_cast<DataType>(i);
    const auto takers = [&](DataTypeSet KernelVariant::* device) {
      return std::ranges::count_if(variants, [&](const KernelVariant& variant) {
        return (variant.*device).contains(dtype);
      });
    };
    const auto on_cpu = takers(&KernelVariant::cpu_dtypes);
    if (on_cpu > 1 || takers(&KernelVariant::cuda_dtypes) > 1) {
      return at.Error("two functions for one device take ", dtype);
    }
    if (on_cpu == 0 && op.nodes.empty() && typed != op.inputs.end() &&
        typed->dtypes.contains(dtype)) {
      return at.Error("no CPU function takes ", dtype, ", so the op needs a `composite`");
    }
  }
  return absl::OkStatus();
}

// `other` may be the op itself.
absl::Status CheckOpsetsAreApart(const OpSpec& op, const OpSpec& other, const Location& location) {
  for (int i = 0; const OnnxSpellingSpec& mine : op.onnx) {
    const Location at = location.Field("onnx", i++);
    for (const OnnxSpellingSpec& theirs : other.onnx) {
      const int opset = std::max(mine.since, theirs.since);
      if (&mine != &theirs && mine.type == theirs.type && mine.HoldsIn(opset) &&
          theirs.HoldsIn(opset)) {
        return at.Error("op '", other.name, "' also spells ", Quoted(mine.type), " in opset ",
                        opset);
      }
    }
  }
  return absl::OkStatus();
}

// Two ops may not share a name, nor a spelling unless each says when it applies.
absl::Status CheckNamesDiffer(const OpSpec& op, const OpSpec& other, const Location& location) {
  if (CamelCase(other.name) == CamelCase(op.name)) {
    return location.Field("type").Error("there is already an op '", other.name, "', in family ",
                                        Quoted(other.family));
  }
  for (const SpellingSpec& mine : op.spellings) {
    for (const SpellingSpec& theirs : other.spellings) {
      if (mine.declares_array && theirs.declares_array) {
        return location.Field("legacy").Error("op '", other.name, "' already has `declares_array`");
      }
      if (mine.format == theirs.format && mine.type == theirs.type &&
          (mine.when.empty() || theirs.when.empty())) {
        return location.Field(mine.format == Format::kPir ? "pir" : "legacy")
            .Error("op '", other.name, "' is also spelled ", Quoted(mine.type),
                   "; each needs a `when`");
      }
    }
  }
  return absl::OkStatus();
}

absl::Status CheckDistinct(const OpSpec& op, const OpSpec& other, const Location& location) {
  SKIFF_RETURN_IF_ERROR(CheckNamesDiffer(op, other, location));
  return CheckOpsetsAreApart(op, other, location);
}

absl::Status CheckUnique(const OpSpec& op, const Catalog& catalog, const Location& location) {
  for (const OpSpec* other : catalog.base) {
    if (!catalog.is_built_in(*other)) {
      SKIFF_RETURN_IF_ERROR(CheckDistinct(op, *other, location));
      if (std::ranges::count(FunctionsCalledBy(other->nodes), op.name) == 0) continue;
      return location.Field("type").Error("op '", other->name, "' calls the built-in '", op.name,
                                          "'; add this one before it");
    }
    if (IsReserved(other->name)) SKIFF_RETURN_IF_ERROR(CheckNamesDiffer(op, *other, location));
  }
  for (const OpSpec* other = catalog.ops.data(); other != &op; ++other) {
    SKIFF_RETURN_IF_ERROR(CheckDistinct(op, *other, location));
  }
  return CheckOpsetsAreApart(op, op, location);
}

absl::Status LoadBookkeeping(const fs::path& path, Catalog& catalog) {
  auto bookkeeping = std::make_shared<schema::Bookkeeping>();
  google::protobuf::TextFormat::ParseInfoTree tree;
  SKIFF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  SKIFF_RETURN_IF_ERROR(ParseSchema(Utf8Of(path), text, *bookkeeping, tree).status());
  catalog.bookkeeping_names = catalog.storage.KeepNames(bookkeeping->name());
  catalog.bookkeeping_suffixes = catalog.storage.KeepNames(bookkeeping->numbered_suffix());
  catalog.sources.push_back(std::move(bookkeeping));
  return absl::OkStatus();
}

absl::Status AddSchemas(absl::Span<const SchemaText> texts, absl::Status (*check)(const ParsedOp&),
                        Catalog& catalog) {
  Errors errors;
  std::vector<ParsedOp> parsed;
  for (const SchemaText& text : texts) {
    auto source = std::make_shared<Source>();
    const auto location = ParseSchema(text.file, text.text, source->def, source->tree);
    if (errors.Add(location.status())) parsed.push_back({text, source->def, *location});
    catalog.sources.push_back(std::move(source));
  }

  catalog.enums = CollectEnums(parsed);
  for (const ParsedOp& op : parsed) {
    auto spec = BuildSpec(op.def, op.location, catalog.enums, catalog.storage);
    if (!errors.Add(spec.status()) || !errors.Add(check(op))) continue;
    spec->family = catalog.storage.Keep(op.text.family);
    catalog.ops.push_back(*spec);
    catalog.definitions[spec->name] = DefinitionText(op.def);
    if (spec->body != Body::kKernel || spec->view_of != kAbsent) continue;
    catalog.variants[spec->name] = ListVariants(op.def.kernel());
    errors.Add(CheckVariants(*spec, catalog.VariantsOf(*spec), op.location.Field("kernel")));
  }
  SKIFF_RETURN_IF_ERROR(errors.status());

  // What follows looks at other ops, so all of them must be sound first.
  for (size_t i = 0; i < parsed.size(); ++i) {
    if (!errors.Add(CheckUnique(catalog.ops[i], catalog, parsed[i].location))) continue;
    errors.Add(CheckExpressions(catalog.ops[i], catalog, parsed[i].location));
  }
  return errors.status();
}

}  // namespace

absl::StatusOr<std::vector<fs::path>> FindSchemaFiles(const fs::path& folder) {
  absl::StatusOr<std::vector<fs::path>> files = os::FilesUnder(folder);
  if (!files.ok()) return NotFound(Quoted(folder), ": ", files.status().message());
  std::vector<fs::path> paths = *std::move(files);
  // Editors and archivers leave hidden files beside the real ones.
  std::erase_if(paths, [](const fs::path& path) {
    return path.extension() != ".pbtxt" || Utf8Of(path.filename()).starts_with('.');
  });
  std::ranges::sort(paths, {}, [](const auto& path) { return std::pair(path.stem(), path); });
  return paths;
}

// A line for each field of the op, and for each field of those. Anything deeper stays on that line,
// which is easier to read, and keeps the library small.
std::string DefinitionText(schema::OpDef def) {
  def.clear_example();
  google::protobuf::TextFormat::Printer printer;
  printer.SetUseShortRepeatedPrimitives(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintToString(def, &text);

  Strings lines;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (line.starts_with("    ") || line == "  }" || (line == "}" && lines.back().ends_with('{'))) {
      absl::StrAppend(&lines.back(), " ", absl::StripLeadingAsciiWhitespace(line));
    } else {
      lines.emplace_back(line);
    }
  }
  return absl::StrJoin(lines, "\n") + "\n";
}

absl::StatusOr<Catalog> Catalog::Load(const fs::path& folder) {
  Catalog catalog;
  SKIFF_RETURN_IF_ERROR(LoadBookkeeping(folder / "bookkeeping.pbtxt", catalog));
  SKIFF_ASSIGN_OR_RETURN(const std::vector<fs::path> paths, FindSchemaFiles(folder / "ops"));
  std::vector<SchemaText> texts;
  for (const fs::path& path : paths) {
    SKIFF_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
    texts.push_back({Utf8Of(path), std::move(text), Utf8Of(path.parent_path().filename())});
  }
  SKIFF_RETURN_IF_ERROR(AddSchemas(texts, CheckCanBeBuiltIn, catalog));
  return catalog;
}

absl::StatusOr<Catalog> Catalog::Extend(absl::Span<const OpSpec* const> base,
                                        bool (*is_built_in)(const OpSpec&),
                                        absl::Span<const SchemaText> texts) {
  Catalog catalog;
  catalog.base.assign(base.begin(), base.end());
  catalog.is_built_in = is_built_in;
  SKIFF_RETURN_IF_ERROR(AddSchemas(texts, CheckCanBeAdded, catalog));
  return catalog;
}

const OpSpec* Catalog::Find(std::string_view name) const {
  if (const int index = IndexOf<OpSpec>(ops, name); index != kAbsent) return &ops[index];
  const auto found = std::ranges::find(base, name, &OpSpec::name);
  return found != base.end() && !(*found)->internal ? *found : nullptr;
}

absl::Span<const KernelVariant> Catalog::VariantsOf(const OpSpec& op) const {
  const auto found = variants.find(op.name);
  return found != variants.end() ? found->second : absl::Span<const KernelVariant>();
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

}  // namespace skiff
