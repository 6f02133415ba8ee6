// Puts a model's files in place together.
#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_MODEL_IMAGE_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_MODEL_IMAGE_H_

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/formats/common/byte_writer.h"
#include "core/ops/op_spec.h"

namespace skiff {

// All that is to be written.
struct ModelImage {
  using RecordWriter = std::function<absl::Status(ByteWriter& file)>;

  Format format;
  // Each function's program file.
  std::map<std::string, std::string> programs = {};
  // What writes the record of each weight and vocabulary.
  std::map<std::string, RecordWriter> records = {};
  std::optional<std::string> meta = {};
  // The files that the model was made from, which the save must leave as they are.
  std::set<os::FileIdentity> inputs = {};
};

// Replaces any model at `prefix`, wholly or not at all. Refuses to change one of `image.inputs`, or
// a file that it cannot tell is that model's.
absl::Status WriteModel(const ModelImage& image, std::filesystem::path prefix);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_MODEL_IMAGE_H_
