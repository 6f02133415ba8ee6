// Paddle's combined files, such as .pdiparams: what its ops save_combine and load_combine write and
// read. They hold variables in order, and no names.
#ifndef SKIFF_COMBINE_H_
#define SKIFF_COMBINE_H_

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "skiff/combine_options.h"
#include "skiff/export.h"
#include "skiff/variable.h"

namespace skiff {

// Writes at least one variable, and makes any folders that are missing. Tensors keep their LoD, may
// be on any device, and are not copied whole. However it ends, the file is the old one or the new.
SKIFF_API void SaveVariables(const std::filesystem::path& path,
                             const std::vector<Variable>& variables,
                             const SaveVariablesOptions& options = {});
// Returns what that file would hold.
SKIFF_API std::vector<std::byte> SaveVariablesToBytes(const std::vector<Variable>& variables,
                                                      const SaveVariablesOptions& options = {});

// Throws kDataLoss if the file is damaged, or holds more or less than `options.kinds`.
SKIFF_API std::vector<Variable> LoadVariables(const std::filesystem::path& path,
                                              const LoadVariablesOptions& options = {});
// The same, from a file's contents. The results do not refer to them.
SKIFF_API std::vector<Variable> LoadVariablesFromBytes(std::span<const std::byte> bytes,
                                                       const LoadVariablesOptions& options = {});

}  // namespace skiff

#endif  // SKIFF_COMBINE_H_
