// Puts a model's files in place together.
#ifndef SKIFF_CORE_FORMATS_EXPORT_MODEL_IMAGE_H_
#define SKIFF_CORE_FORMATS_EXPORT_MODEL_IMAGE_H_

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/formats/byte_writer.h"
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
};

// Replaces any model at `prefix`. All files are written under other names first, so a failure there
// changes nothing; while they are renamed, a marker makes the loader refuse them.
absl::Status WriteModel(const ModelImage& image, std::filesystem::path prefix);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_EXPORT_MODEL_IMAGE_H_
