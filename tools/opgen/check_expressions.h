#ifndef SKIFF_TOOLS_OPGEN_CHECK_EXPRESSIONS_H_
#define SKIFF_TOOLS_OPGEN_CHECK_EXPRESSIONS_H_

#include "absl/status/status.h"
#include "tools/opgen/catalog.h"
#include "tools/opgen/schema_file.h"

namespace skiff::opgen {

// Checks every expression in an op's schema: its syntax, its names, and its calls of other ops.
absl::Status CheckExpressions(const OpSpec& op, const Catalog& catalog, const Location& at);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_CHECK_EXPRESSIONS_H_
