#include "bindings/api/operator.h"

#include <utility>

namespace skiff::bindings {

NewOperator MakeOperator(OpDesc desc) { return std::make_unique<Operator>(std::move(desc)); }

void RunOperator(const Operator& op, const Scope& scope, std::string device) {
  Scope same = scope;
  op.Run(same, Place::Parse(device));
}

void FreeOperator(const Operator* op) { delete op; }

OpDesc OperatorDesc(const Operator& op) { return op.desc(); }
std::string OperatorName(const Operator& op) { return op.name(); }
TensorInfoList InferShapes(const Operator& op, const Scope& scope) { return op.InferShapes(scope); }
std::string OperatorText(const Operator& op) { return op.DebugString(); }
std::string OperatorTextIn(const Operator& op, const Scope& scope) { return op.DebugString(scope); }

}  // namespace skiff::bindings
