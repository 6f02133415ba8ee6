// Finds and opens a model's files.
#ifndef SKIFF_CORE_FORMATS_PADDLE_MODEL_FILES_H_
#define SKIFF_CORE_FORMATS_PADDLE_MODEL_FILES_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/paddle/model_paths.h"
#include "core/formats/paddle/properties.h"
#include "core/formats/paddle/weights.h"

namespace skiff {

struct ProgramFile {
  // Empty for bytes in memory.
  std::filesystem::path path;
  ByteReader bytes;
  size_t checksum;
  StoredProgram program;
  // Whether the model is whole without it: it may be an unrelated neighbour.
  bool is_optional = false;
};

// A model whose programs are parsed, and whose weights are found but not read.
struct ModelFiles {
  // Takes an optional function out of the model.
  void LeaveOut(const std::string& function, const absl::Status& reason);

  std::map<std::string, ProgramFile> functions;
  // The one that the path named; otherwise "forward", or else the first.
  std::string selected;
  // Programs that are named like functions of the model, but are not, and why.
  std::map<std::string, absl::Status> left_out;
  // A model can be described without them, so their failure is left to whoever needs them.
  absl::StatusOr<WeightIndex> weights;
  // The contents of the .meta file, if there is one.
  std::optional<std::string> meta;
  Properties properties;
  // Each file that any of this was read from.
  std::vector<std::filesystem::path> paths;
};

// `path` is a model's folder, its prefix or one of its files. Errors name the file at fault. The
// files that are returned were all in place at one moment, when no save was under way. Of
// programs with the same name it takes any; OpenUnambiguousModel checks that choice.
absl::StatusOr<ModelFiles> OpenModel(const std::filesystem::path& path);

// The same for the contents of two files.
absl::StatusOr<ModelFiles> OpenModel(const ByteReader& program, ByteReader weights);

// The position of `name` among `functions`. If it is not there, says why, or lists those that are.
absl::StatusOr<size_t> FindFunction(const Strings& functions,
                                    const std::map<std::string, absl::Status>& left_out,
                                    std::string_view name);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_MODEL_FILES_H_
