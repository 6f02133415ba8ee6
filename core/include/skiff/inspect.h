#ifndef SKIFF_INSPECT_H_
#define SKIFF_INSPECT_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "skiff/export.h"
#include "skiff/model.h"

namespace skiff {

// How often a program uses one op.
struct OpUse {
  // As the file spells it.
  std::string name;
  // The op of Skiff's that it loads as; empty if there is none.
  std::string schema;
  int64_t count = 0;
  // As for OpInfo.
  std::vector<std::string> devices = {};
};

// What a program file says of itself.
struct ModelSummary {
  // "pdmodel" or "pir".
  std::string format;
  std::vector<TensorInfo> inputs;
  std::vector<TensorInfo> outputs;
  std::vector<TensorInfo> weights;
  // Sorted by name.
  std::vector<OpUse> ops;
};

// Describes a model without loading it, so it needs no weights and may hold ops that Skiff lacks.
// `path` is as for Model::Load.
SKIFF_API ModelSummary Inspect(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_INSPECT_H_
