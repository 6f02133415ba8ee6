#ifndef SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_
#define SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_

#include <map>
#include <string>

#include "core/formats/common/byte_reader.h"
#include "core/formats/common/model_source.h"

namespace skiff {

// The contents of a .meta file. Fails on any other file, saying what that seems to be.
absl::StatusOr<std::string> ReadPropertiesBytes(ByteReader file);

// Names lose the "Class." that Paddle puts before them.
absl::StatusOr<Properties> ParseProperties(std::string_view bytes);

// The contents of a .meta file with those of `properties` that are text, as all of ONNX's are.
std::string SerializeTextProperties(const Properties& properties);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_
