#ifndef SKIFF_BINDINGS_API_REGISTRY_H_
#define SKIFF_BINDINGS_API_REGISTRY_H_

#include "bindings/types.h"

namespace skiff::bindings {

Strings RegisteredOps();
std::string RegisteredOpDef(std::string op);
Tensors CallOpByName(std::string op, OpArguments arguments);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_REGISTRY_H_
