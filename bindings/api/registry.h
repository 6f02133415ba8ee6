#ifndef SKIFF_BINDINGS_API_REGISTRY_H_
#define SKIFF_BINDINGS_API_REGISTRY_H_

#include "bindings/types.h"

namespace skiff::bindings {

Strings RegisteredOps();
std::string RegisteredOpDef(std::string op);
Tensors CallOpByName(std::string op, OpArguments arguments);
TensorGroups CallOpGroupedByName(std::string op, OpArguments arguments);

Strings AddOpsFromFiles(Path path);
Strings AddOpFromText(std::string schema);
Strings AddOpsFromLibrary(Path path);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_REGISTRY_H_
