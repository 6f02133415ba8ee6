#ifndef SKIFF_INSPECT_H_
#define SKIFF_INSPECT_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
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
  // Why Skiff refuses a use of it, such as an attribute that it lacks; empty if it refuses none.
  std::string refusal = {};
};

// What a model's files say of it, and of one of its functions.
struct ModelSummary {
  ModelFormat format = ModelFormat::kPdmodel;
  std::vector<TensorInfo> inputs;
  std::vector<TensorInfo> outputs;
  std::vector<TensorInfo> weights;
  // Sorted by name.
  std::vector<OpUse> ops;
  // The function that all the above describes.
  std::string function;
  // As for Model. Here they include any function that Skiff cannot run.
  std::vector<std::string> functions;
  std::map<std::string, Property> properties;
  // Every file of the model: its functions' programs in both formats, its weights and properties.
  std::vector<std::filesystem::path> files = {};
};

// Describes a model without loading it, so it needs no weights and may hold ops that Skiff lacks.
// `path` is as for Model::Load, and by default so is the choice of `function`. Only Model::Load
// tells for certain whether the model loads.
SKIFF_API ModelSummary Inspect(const std::filesystem::path& path, std::string_view function = {});

}  // namespace skiff

#endif  // SKIFF_INSPECT_H_
