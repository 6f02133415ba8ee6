#include "core/plugin/added_ops.h"

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "core/base/os.h"
#include "core/base/text.h"
#include "core/ops/expression.h"
#include "core/ops/registry.h"
#include "core/plugin/plugin_kernels.h"
#include "core/schema/catalog.h"
#include "core/schema/schema_file.h"
#include "schema/op_def.pb.h"
#include "skiff/plugin.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFamilyOfSchemas = "added";

// Ops that were added together, and all that their tables point into.
struct Addition {
  std::vector<DefinedOp> ops() const {
    std::vector<DefinedOp> defined;
    defined.reserve(catalog.ops.size());
    for (const OpSpec& op : catalog.ops) defined.push_back({&op, catalog.definitions.at(op.name)});
    return defined;
  }

  Catalog catalog;
  std::vector<std::unique_ptr<const ForeignKernels>> kernels = {};
};

// Never destroyed, since a run may outlast main.
struct Additions {
  static Additions& Get() {
    static auto* const additions = new Additions;
    return *additions;
  }

  // Returns the names of its ops.
  Strings Register(Addition addition) {
    const Addition& kept = all.emplace_back(std::move(addition));
    AddOps(kept.ops());
    Strings names;
    for (const OpSpec& op : kept.catalog.ops) names.emplace_back(op.name);
    return names;
  }

  std::mutex mutex;
  std::list<Addition> all;
  std::map<const SkiffPlugin*, Strings> ops_of_library;
};

// The op that this very schema has added before, or null.
const OpSpec* AlreadyAdded(const SchemaText& schema) {
  schema::OpDef def;
  google::protobuf::TextFormat::ParseInfoTree tree;
  if (!ParseSchema(schema.file, schema.text, def, tree).ok()) return nullptr;
  const OpSpec* op = FindOp(def.type());
  return op != nullptr && DefinitionOf(*op) == DefinitionText(def) ? op : nullptr;
}

bool HasSideEffects(const OpSpec& op) {
  return op.side_effects || std::ranges::any_of(FunctionsCalledBy(op.nodes), [&](const auto& name) {
           const OpSpec* part = FindCallee(op, name);
           return part != nullptr && HasSideEffects(*part);
         });
}

// Each of `schemas` is in `addition`, or has been added before.
absl::Status CheckExamples(absl::Span<const SchemaText> schemas, const Addition& addition,
                           ExampleCheck check) {
  const TrialOps trial(addition.ops());
  for (const SchemaText& schema : schemas) {
    schema::OpDef def;
    google::protobuf::TextFormat::ParseInfoTree tree;
    SKIFF_ASSIGN_OR_RETURN(const Location location,
                           ParseSchema(schema.file, schema.text, def, tree));
    const OpSpec& op = *FindOp(def.type());
    if (def.example().empty() || HasSideEffects(op)) continue;  // To add an op writes no file.
    for (int i = 0; i < def.example_size(); ++i) {
      const absl::Status status = check(op, def.example(i));
      if (status.ok()) continue;
      return location.Field("example", i).Error("the example does not hold: ", status.message());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Strings> AddSchemas(absl::Span<const SchemaText> schemas, ExampleCheck check) {
  Additions& additions = Additions::Get();
  const std::scoped_lock lock(additions.mutex);
  Strings names;
  std::vector<SchemaText> fresh;
  for (const SchemaText& schema : schemas) {
    const OpSpec* op = AlreadyAdded(schema);
    op != nullptr ? names.push_back(std::string(op->name)) : fresh.push_back(schema);
  }
  SKIFF_ASSIGN_OR_RETURN(Catalog catalog, Catalog::Extend(AllOps(), IsBuiltIn, fresh));
  for (size_t i = 0; i < fresh.size(); ++i) {
    if (catalog.ops[i].body != Body::kKernel) continue;
    return InvalidArgument(fresh[i].file, ": op '", catalog.ops[i].name,
                           "' has a `kernel` body, which needs native code; build it as a plug-in");
  }
  Addition addition{std::move(catalog)};
  SKIFF_RETURN_IF_ERROR(CheckExamples(schemas, addition, check));
  if (fresh.empty()) return names;
  std::ranges::move(additions.Register(std::move(addition)), std::back_inserter(names));
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<const SkiffPlugin*> PluginOf(const os::SharedLibrary& library) {
  auto* const entry = reinterpret_cast<decltype(&SkiffGetPlugin)>(library.Find("SkiffGetPlugin"));
  if (entry == nullptr) return InvalidArgument("it does not export SkiffGetPlugin");
  const SkiffPlugin* plugin = nullptr;
  try {
    plugin = entry();
  } catch (...) {
    return InvalidArgument("its SkiffGetPlugin threw an exception");
  }
  if (plugin == nullptr) return InvalidArgument("its SkiffGetPlugin returned null");
  if (plugin->version > SKIFF_PLUGIN_VERSION) {
    return Unimplemented("it was built for version ", plugin->version,
                         " of the plug-in interface, and this Skiff has version ",
                         SKIFF_PLUGIN_VERSION, "; upgrade Skiff");
  }
  // Once these structs have grown, the sizes to ask for are those of version 1.
  if (plugin->version == 0 || plugin->struct_size < sizeof(SkiffPlugin) ||
      plugin->name == nullptr || (plugin->op_count > 0 && plugin->ops == nullptr)) {
    return InvalidArgument("its SkiffPlugin lacks a size, a version, a name or its ops");
  }
  for (size_t i = 0; i < plugin->op_count; ++i) {
    const SkiffOp* op = plugin->ops[i];
    if (op == nullptr || op->struct_size < sizeof(SkiffOp) || op->schema == nullptr) {
      return InvalidArgument("its op ", i, " lacks a size or a schema");
    }
  }
  return plugin;
}

absl::StatusOr<Addition> AdditionOf(const SkiffPlugin& plugin, ExampleCheck check) {
  std::vector<SchemaText> schemas;
  schemas.reserve(plugin.op_count);
  for (size_t i = 0; i < plugin.op_count; ++i) {
    schemas.push_back({absl::StrCat("schema ", i), plugin.ops[i]->schema, plugin.name});
  }
  SKIFF_ASSIGN_OR_RETURN(Catalog catalog, Catalog::Extend(AllOps(), IsBuiltIn, schemas));
  Addition addition{std::move(catalog)};
  for (size_t i = 0; OpSpec& op : addition.catalog.ops) {
    const SkiffOp& functions = *plugin.ops[i++];
    if (op.body != Body::kKernel) continue;
    SKIFF_ASSIGN_OR_RETURN(addition.kernels.emplace_back(),
                           MakePluginKernels(op, functions, addition.catalog.VariantsOf(op)[0]));
    op.foreign = addition.kernels.back().get();
  }
  SKIFF_RETURN_IF_ERROR(CheckExamples(schemas, addition, check));
  return addition;
}

absl::StatusOr<Strings> AddLibrary(const fs::path& path, ExampleCheck check) {
  SKIFF_ASSIGN_OR_RETURN(os::SharedLibrary library, os::SharedLibrary::Open(path));
  SKIFF_ASSIGN_OR_RETURN(const SkiffPlugin* plugin, PluginOf(library));
  Additions& additions = Additions::Get();
  const std::scoped_lock lock(additions.mutex);
  if (!additions.ops_of_library.contains(plugin)) {
    SKIFF_ASSIGN_OR_RETURN(Addition addition, AdditionOf(*plugin, check));
    library.KeepForever();
    Strings names = additions.Register(std::move(addition));
    std::ranges::sort(names);
    additions.ops_of_library[plugin] = std::move(names);
  }
  return additions.ops_of_library[plugin];
}

}  // namespace

absl::StatusOr<Strings> AddSchemaFiles(const fs::path& path, ExampleCheck check) {
  std::vector<fs::path> files = {path};
  if (os::KindAt(path) == os::EntryKind::kFolder) {
    SKIFF_ASSIGN_OR_RETURN(files, FindSchemaFiles(path));
    if (files.empty()) return NotFound(Quoted(path), " holds no .pbtxt file");
  }
  std::vector<SchemaText> schemas;
  for (const fs::path& file : files) {
    SKIFF_ASSIGN_OR_RETURN(std::string text, ReadFile(file));
    schemas.push_back({Printable(Utf8Of(file)), std::move(text), kFamilyOfSchemas});
  }
  return AddSchemas(schemas, check);
}

absl::StatusOr<Strings> AddSchemaText(std::string_view text, ExampleCheck check) {
  return AddSchemas({{"schema", std::string(text), kFamilyOfSchemas}}, check);
}

absl::StatusOr<Strings> AddOpLibrary(const fs::path& path, ExampleCheck check) {
  return WithContext(AddLibrary(path, check), "plug-in " + Quoted(path));
}

}  // namespace skiff
