#ifndef SKIFF_CORE_FORMATS_ONNX_OP_ORDER_H_
#define SKIFF_CORE_FORMATS_ONNX_OP_ORDER_H_

#include "schema/onnx_model.pb.h"

namespace skiff::onnx {

// Moves each op, at any depth, behind those that write what it reads. ONNX asks for that order, but
// tools that edit models do not keep it. Ops in a cycle stay out of order.
void SortOps(Model& model);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_OP_ORDER_H_
