// How a schema's names are written in generated code.
#ifndef SKIFF_TOOLS_OPGEN_NAMES_H_
#define SKIFF_TOOLS_OPGEN_NAMES_H_

#include <string>
#include <string_view>

#include "core/schema/names.h"  // IWYU pragma: export

namespace skiff::opgen {

// The name of a C++ variable: `name`, with an underscore after it if it is a keyword.
std::string CppName(std::string_view name);

// "skiff/enums/data_format.h" for "DataFormat".
std::string EnumHeaderPath(std::string_view enum_name);

// "kConv2dOp": the OpSpec of an op.
std::string SpecName(std::string_view op);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_NAMES_H_
