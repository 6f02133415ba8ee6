#ifndef SKIFF_CORE_FORMATS_ONNX_IMPORT_OPS_H_
#define SKIFF_CORE_FORMATS_ONNX_IMPORT_OPS_H_

#include "core/formats/onnx/scope.h"

namespace skiff::onnx {

// Appends the ops of a program, whose inputs `scope` has, and returns its outputs.
absl::StatusOr<ValueList> ImportProgram(const Program& program, Scope& scope);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_IMPORT_OPS_H_
