#ifndef SKIFF_CORE_FORMATS_PADDLE_PDMODEL_SIZE_H_
#define SKIFF_CORE_FORMATS_PADDLE_PDMODEL_SIZE_H_

#include <string_view>

#include "absl/status/status.h"

namespace skiff {

// Counts the parts of a .pdmodel against the limits, without allocating. Parsed, an empty part of
// two bytes would take hundreds.
absl::Status CheckPdmodelSize(std::string_view bytes);

absl::Status CutOrDamagedProgram();

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_PDMODEL_SIZE_H_
