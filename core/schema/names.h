#ifndef SKIFF_CORE_SCHEMA_NAMES_H_
#define SKIFF_CORE_SCHEMA_NAMES_H_

#include <string>
#include <string_view>

namespace skiff {

// Lower-case letters, digits and underscores, starting with a letter.
bool IsSnakeCase(std::string_view name);
// Letters, digits and underscores, starting with a letter.
bool IsIdentifier(std::string_view name);

// "conv2d_transpose" gives "Conv2dTranspose", and "NCHW" gives "Nchw".
std::string CamelCase(std::string_view name);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_NAMES_H_
