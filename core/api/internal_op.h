#ifndef SKIFF_CORE_API_INTERNAL_OP_H_
#define SKIFF_CORE_API_INTERNAL_OP_H_

#include <string_view>

#include "skiff/call.h"

namespace skiff {

// As CallOp, for an op with one output that only Skiff's own pipelines may call.
Tensor CallInternalOp(std::string_view name, const OpArguments& arguments);

}  // namespace skiff

#endif  // SKIFF_CORE_API_INTERNAL_OP_H_
