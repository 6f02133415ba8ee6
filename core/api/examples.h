// Runs the examples in a schema.
#ifndef SKIFF_CORE_API_EXAMPLES_H_
#define SKIFF_CORE_API_EXAMPLES_H_

#include <vector>

#include "absl/status/status.h"
#include "core/api/op_functions.h"
#include "schema/op_def.pb.h"

namespace skiff {

// These throw if a tensor's elements do not fit its shape.
Tensor TensorOf(const schema::Example::Value& value);
OpArgument AttributeOf(const schema::Example::Value& value);
std::vector<NamedArgument> ArgumentsOf(const OpSpec& op, const schema::Example& example);

// Fails unless the op gives what the example expects: the error, or the dtypes, the shapes, and
// elements that are within 1e-5 * (1 + |expected|).
absl::Status CheckExample(const OpSpec& op, const schema::Example& example);

}  // namespace skiff

#endif  // SKIFF_CORE_API_EXAMPLES_H_
