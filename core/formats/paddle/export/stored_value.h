#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_STORED_VALUE_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_STORED_VALUE_H_

#include <optional>
#include <vector>

#include "core/ops/writing_spec.h"

namespace skiff {

// `value` as an attribute of that type holds it, or nothing if the type would change an integer.
// Real numbers are rounded, as Paddle's exporter rounds them.
std::optional<Argument> AsStored(const Argument& value, StoredType type);

// The members of a list of numbers, or a lone number.
std::vector<Scalar> NumbersOf(const Argument& value);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_STORED_VALUE_H_
