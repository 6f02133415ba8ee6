#include "core/backends/common/backend.h"

namespace skiff {

bool KernelTypes::AreAmong(DataTypeSet dtypes) const {
  if (operands == DataTypeSet()) return dtypes.contains(first);
  for (int i = 0; i < kDataTypeCount; ++i) {
    const auto dtype = static_cast<DataType>(i);
    if (operands.contains(dtype) && !dtypes.contains(dtype)) return false;
  }
  return true;
}

}  // namespace skiff
