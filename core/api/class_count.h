#ifndef SKIFF_CORE_API_CLASS_COUNT_H_
#define SKIFF_CORE_API_CLASS_COUNT_H_

#include <cstdint>
#include <optional>

#include "skiff/model.h"

namespace skiff {

// How many classes a detector chooses among, if it ends with an op that has `class_scores`, and its
// file says. One of them may be the background.
std::optional<int64_t> ClassCountOf(const Model& model);

}  // namespace skiff

#endif  // SKIFF_CORE_API_CLASS_COUNT_H_
