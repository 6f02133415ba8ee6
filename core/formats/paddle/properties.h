#ifndef SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_
#define SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_

#include <map>
#include <string>

#include "core/formats/common/byte_reader.h"
#include "skiff/records.h"

namespace skiff {

using Properties = std::map<std::string, Property>;

// The contents of a .meta file. Fails on any other file, saying what that seems to be.
absl::StatusOr<std::string> ReadPropertiesBytes(ByteReader file);

// Names lose the "Class." that Paddle puts before them.
absl::StatusOr<Properties> ParseProperties(std::string_view bytes);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_PROPERTIES_H_
