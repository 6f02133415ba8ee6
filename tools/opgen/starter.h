// The functions that a kernel body needs, and files in which to start writing them.
#ifndef SKIFF_TOOLS_OPGEN_STARTER_H_
#define SKIFF_TOOLS_OPGEN_STARTER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema/catalog.h"

namespace skiff::opgen {

struct KernelFunction {
  bool is_cuda() const { return context == "CudaContext"; }
  // Without its result.
  std::string Signature() const;

  std::string name;
  std::string args;
  // The type of its first parameter; empty for the shape function.
  std::string_view context;
  // The name of the function that packs its inputs, if there is one.
  std::string packer = {};
};

// What the names of a variant's functions start with: "MatmulFusedPlain".
std::string StemOf(const OpSpec& op, const KernelVariant& variant);

// Empty unless the op has a kernel body. It leaves out those that pack, and those for regions.
std::vector<KernelFunction> FunctionsOf(const OpSpec& op, const Catalog& catalog);

// The CUDA kernel of a plug-in's op, or else its other functions.
std::string PluginStarter(std::string_view library, const OpSpec& op, const Catalog& catalog,
                          bool cuda);

// Writes a file under `core` for each function of a built-in op that no file there mentions, and
// returns their paths. It overwrites none.
absl::StatusOr<Strings> WriteMissingStarters(const Catalog& catalog,
                                             const std::filesystem::path& core);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_STARTER_H_
