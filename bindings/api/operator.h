#ifndef SKIFF_BINDINGS_API_OPERATOR_H_
#define SKIFF_BINDINGS_API_OPERATOR_H_

#include "bindings/types.h"

namespace skiff::bindings {

NewOperator MakeOperator(OpDesc desc);
void RunOperator(const Operator& op, const Scope& scope, std::string device);
void FreeOperator(const Operator* op);

OpDesc OperatorDesc(const Operator& op);
std::string OperatorName(const Operator& op);
TensorInfoList InferShapes(const Operator& op, const Scope& scope);
std::string OperatorText(const Operator& op);
std::string OperatorTextIn(const Operator& op, const Scope& scope);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_OPERATOR_H_
