// The flags that several commands share.
#ifndef SKIFF_TOOLS_CLI_FLAGS_H_
#define SKIFF_TOOLS_CLI_FLAGS_H_

#include <map>
#include <string>
#include <vector>

#include "tools/cli/commands.h"

namespace skiff::cli {

// The function that the flags name.
Model LoadModel(const ModelFlags& flags);

// Splits each NAME=VALUE. Throws UsageError, naming `flag`, on another form or a repeated name.
std::map<std::string, std::string> NamedValues(const std::vector<std::string>& arguments,
                                               std::string_view flag, std::string_view form);

// The file of each input that --input names.
std::map<std::string, std::string> InputPaths(const ModelFlags& flags);

// The tensors that --input names, split into sequences where --lod says so.
std::map<std::string, Tensor> ReadInputs(const ModelFlags& flags);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_FLAGS_H_
