#include "tools/opgen/starter.h"

#include "absl/strings/match.h"
#include "core/base/file.h"
#include "core/schema/schema_file.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

namespace fs = std::filesystem;

std::string Contract(const KernelFunction& function, const OpSpec& op) {
  if (function.context.empty()) {
    return "// Checks all that the kernels rely on, and sets the shape of each output.\n";
  }
  if (function.is_cuda()) return "// Queues the work on the context's stream.\n";
  return op.data_dependent_shape ? "// Gives each output its shape and its elements.\n"
                                 : "// The outputs are allocated, and not all empty.\n";
}

std::string Definition(const KernelFunction& function, const OpSpec& op, std::string_view result,
                       std::string_view failure) {
  return absl::StrCat(Contract(function, op), result, " ", function.Signature(), " {\n",
                      function.context.empty() ? "" : "  (void)context;\n", "  (void)args;\n  ",
                      failure, "(\"", function.name, " is not written yet\");\n}\n\n");
}

struct Starter {
  fs::path path;
  std::string includes;
  std::string definition;
};

std::vector<Starter> BuiltInStarters(const OpSpec& op, const Catalog& catalog,
                                     std::string_view written) {
  const std::string file = absl::StrCat(op.name, ".cc");
  const std::string args = absl::StrCat("#include \"generated/args/", op.family, ".h\"\n");
  const auto is_missing = [&](const std::string& name) {
    return !absl::StrContains(written, " " + name + "(");
  };
  std::vector<Starter> starters;
  for (const KernelFunction& function : FunctionsOf(op, catalog)) {
    if (!is_missing(function.name)) continue;
    std::string definition = Definition(function, op, "absl::Status", "return Unimplemented");
    if (!function.packer.empty()) {
      absl::StrAppend(&definition, "// Null leaves the inputs as they are.\nPackResult ",
                      function.packer, function.is_cuda() ? "(const Gpu&, const " : "(const ",
                      function.args, "&) { return nullptr; }\n\n");
    }
    if (function.context.empty()) {
      starters.push_back(
          {"ops/shapes/" + file, "#include \"core/base/status.h\"\n" + args, definition});
    } else if (function.is_cuda()) {
      starters.push_back({"backends/cuda/" + file,
                          "#include \"core/backends/cuda/launch.h\"\n"
                          "#include \"generated/kernels/cuda_kernels.h\"\n",
                          definition});
    } else {
      std::string includes = "#include \"core/device/cpu_context.h\"\n";
      if (!function.packer.empty()) {
        includes.insert(0, "#include \"core/backends/common/packed_weights.h\"\n");
      }
      starters.push_back(
          {fs::path("backends/cpu") / op.family / file, includes + args, definition});
    }
  }
  return starters;
}

}  // namespace

std::string KernelFunction::Signature() const {
  return absl::StrCat(name, "(", context, context.empty() ? "" : "& context, ", "const ", args,
                      "& args)");
}

std::string StemOf(const OpSpec& op, const KernelVariant& variant) {
  return CamelCase(op.name) + CamelCase(variant.name);
}

std::vector<KernelFunction> FunctionsOf(const OpSpec& op, const Catalog& catalog) {
  if (op.body != Body::kKernel) return {};
  const std::string name = CamelCase(op.name);
  std::vector<KernelFunction> functions;
  if (op.outputs[0].shape.empty()) functions.push_back({name + "Shape", name + "Args", ""});
  for (const KernelVariant& variant : catalog.VariantsOf(op)) {
    const std::string stem = StemOf(op, variant);
    if (variant.cpu_dtypes != DataTypeSet()) {
      functions.push_back(
          {stem + "Cpu", name + "Args", "CpuContext", variant.packs ? stem + "PackCpu" : ""});
    }
    if (variant.cuda_dtypes != DataTypeSet()) {
      functions.push_back(
          {stem + "Cuda", name + "Args", "CudaContext", variant.packs ? stem + "PackCuda" : ""});
    }
  }
  return functions;
}

std::string PluginStarter(std::string_view library, const OpSpec& op, const Catalog& catalog,
                          bool cuda) {
  std::string text =
      absl::StrCat("#include \"", library, "_kernels.h\"\n\nnamespace ", library, " {\n\n");
  for (const KernelFunction& function : FunctionsOf(op, catalog)) {
    if (function.is_cuda() == cuda)
      text += Definition(function, op, "void", "throw std::logic_error");
  }
  return absl::StrCat(text, "}  // namespace ", library, "\n");
}

absl::StatusOr<Strings> WriteMissingStarters(const Catalog& catalog, const fs::path& core) {
  std::string written;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(core)) {
    const bool is_example = *entry.path().lexically_relative(core).begin() == "examples";
    if (entry.path().extension() != ".cc" || is_example) continue;
    SKIFF_ASSIGN_OR_RETURN(const std::string text, ReadFile(entry.path()));
    written += text;
  }
  Strings paths;
  for (const OpSpec& op : catalog.ops) {
    for (const Starter& starter : BuiltInStarters(op, catalog, written)) {
      const fs::path path = core / starter.path;
      if (fs::exists(path)) continue;
      fs::create_directories(path.parent_path());
      SKIFF_RETURN_IF_ERROR(
          WithContext(os::WriteFile(path, {starter.includes, "\nnamespace skiff {\n\n",
                                           starter.definition, "}  // namespace skiff\n"}),
                      path.string()));
      paths.push_back(path.string());
    }
  }
  return paths;
}

}  // namespace skiff::opgen
