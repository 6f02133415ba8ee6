#ifndef SKIFF_BINDINGS_API_COMBINE_H_
#define SKIFF_BINDINGS_API_COMBINE_H_

#include "bindings/types.h"

namespace skiff::bindings {

void CombineToFile(Path path, Variables variables, SaveVariablesOptions options);
// The bytes are the elements of a uint8 tensor, so that managed code copies them only once.
Tensor CombineToBytes(Variables variables, SaveVariablesOptions options);

Variables VariablesFromFile(Path path, LoadVariablesOptions options);
Variables VariablesFromBytes(Bytes bytes, LoadVariablesOptions options);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_COMBINE_H_
