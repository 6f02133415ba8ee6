#ifndef SKIFF_CORE_SCHEMA_RESERVED_NAMES_H_
#define SKIFF_CORE_SCHEMA_RESERVED_NAMES_H_

#include <string_view>

namespace skiff {

// Whether version 1 of the schemas has an op or a function of that name, so that no added op can.
// A later built-in op yields its name and its spellings to an added one, which may be the older.
bool IsReserved(std::string_view name);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_RESERVED_NAMES_H_
