#ifndef SKIFF_INSPECT_H_
#define SKIFF_INSPECT_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "skiff/compile_stage.h"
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
  // In an ONNX model, the version of its domain; otherwise zero.
  int64_t opset = 0;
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

// One step of what a loaded model does when it runs. The texts are for people to read, and change
// from release to release.
struct PlanStep {
  // How many branches and loops the step lies within. Their bodies follow them, one after another.
  int depth = 0;
  // The code that runs, such as "conv2d_nhwc<float32>"; or "view", "upload", "while" and the like.
  std::string kernel;
  // These two are as OpTime's `op` and `origin`.
  std::string ops;
  std::string origin;
  // Whether it takes channels-last some images that the model has channels-first.
  bool channels_last = false;
  // How its weights are packed; empty if they are not.
  std::string weight_layout;
  // Of the weights that it reads, as they are held. Steps may share them.
  int64_t weight_bytes = 0;
  Place device = {};
};

// The steps of the model's function, in order. A plan serves inputs of any shape.
SKIFF_API std::vector<PlanStep> PlanOf(const Model& model);

// The graph of the model's function as it was after one stage, as text for people to read. Throws
// kInvalidArgument if the model was made without `keep_source`.
SKIFF_API std::string GraphAfter(const Model& model, CompileStage stage);

}  // namespace skiff

#endif  // SKIFF_INSPECT_H_
