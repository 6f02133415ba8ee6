// What the plain calls share with the Operators of the same ops.
#ifndef SKIFF_CORE_API_COMBINE_H_
#define SKIFF_CORE_API_COMBINE_H_

#include <vector>

#include "core/formats/paddle/combine.h"
#include "skiff/combine.h"

namespace skiff {

// The result refers to `variables`. Throws if one is symbolic.
Combination Combine(const std::vector<Variable>& variables, bool as_float16, Strings names = {});

// Appends the file's variables to `variables`.
absl::Status ReadVariables(ByteReader& file, const LoadVariablesOptions& options,
                           const Strings& names, std::vector<Variable>& variables);

}  // namespace skiff

#endif  // SKIFF_CORE_API_COMBINE_H_
