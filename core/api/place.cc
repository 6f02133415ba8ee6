#include "skiff/place.h"

#include "core/api/errors.h"
#include "core/backends/backends.h"

namespace skiff {

Place Place::Parse(std::string_view text) { return ValueOrThrow(ParseDevice(text)); }

}  // namespace skiff
