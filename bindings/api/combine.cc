#include "bindings/api/combine.h"

namespace skiff::bindings {

void CombineToFile(Path path, Variables variables, SaveVariablesOptions options) {
  SaveVariables(path, variables, options);
}

Tensor CombineToBytes(Variables variables, SaveVariablesOptions options) {
  const auto bytes =
      std::make_shared<std::vector<std::byte>>(SaveVariablesToBytes(variables, options));
  return Tensor::WrapBytes(DataType::kUint8, ByteView(*bytes), {std::ssize(*bytes)}, bytes);
}

Variables VariablesFromFile(Path path, LoadVariablesOptions options) {
  return LoadVariables(path, options);
}

Variables VariablesFromBytes(Bytes bytes, LoadVariablesOptions options) {
  return LoadVariablesFromBytes(bytes, options);
}

}  // namespace skiff::bindings
