#include "bindings/api/registry.h"

#include "skiff/add_ops.h"
#include "skiff/op_info.h"

namespace skiff::bindings {

Strings RegisteredOps() {
  Strings names;
  for (const OpInfo& op : ListOps()) names.push_back(op.name);
  return names;
}

std::string RegisteredOpDef(std::string op) { return OpDefText(op); }
Tensors CallOpByName(std::string op, OpArguments arguments) { return CallOp(op, arguments); }

TensorGroups CallOpGroupedByName(std::string op, OpArguments arguments) {
  return CallOpGrouped(op, arguments);
}

Strings AddOpsFromFiles(Path path) { return RegisterOps(path); }
Strings AddOpFromText(std::string schema) { return RegisterOpText(schema); }
Strings AddOpsFromLibrary(Path path) { return LoadOpLibrary(path); }

}  // namespace skiff::bindings
