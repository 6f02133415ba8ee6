#ifndef SKIFF_CORE_FORMATS_ONNX_CONTROL_FLOW_H_
#define SKIFF_CORE_FORMATS_ONNX_CONTROL_FLOW_H_

#include "core/formats/onnx/scope.h"

namespace skiff::onnx {

// Appends an If as a branch, or as just one side if its condition is constant, and a Loop or a Scan
// as a loop.
absl::Status ImportControlFlow(const Op& op, ControlFlow kind, Scope& scope);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_CONTROL_FLOW_H_
