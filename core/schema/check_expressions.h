#ifndef SKIFF_CORE_SCHEMA_CHECK_EXPRESSIONS_H_
#define SKIFF_CORE_SCHEMA_CHECK_EXPRESSIONS_H_

#include "absl/status/status.h"
#include "core/schema/catalog.h"
#include "core/schema/schema_file.h"

namespace skiff {

// Checks every expression in an op's schema: its syntax, its names, and its calls of other ops.
absl::Status CheckExpressions(const OpSpec& op, const Catalog& catalog, const Location& at);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_CHECK_EXPRESSIONS_H_
