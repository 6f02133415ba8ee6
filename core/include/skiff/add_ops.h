// Adds ops to the running process. Models that are loaded afterwards may use them, and so may
// CallOp, Operator and other added ops. They are never removed.
//
// Each function returns the names of the ops. It adds all of them or, if it throws, none. A faulty
// schema or example, or a name that another op has, throws kInvalidArgument with the file, the line
// and the cause. To add the very same ops again does nothing. Any thread may call these.
#ifndef SKIFF_ADD_OPS_H_
#define SKIFF_ADD_OPS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "skiff/export.h"

namespace skiff {

// From a .pbtxt file, or from all those in a folder. Bodies must be element-wise or composite.
SKIFF_API std::vector<std::string> RegisterOps(const std::filesystem::path& path);

// From the text of one such file.
SKIFF_API std::vector<std::string> RegisterOpText(std::string_view schema);

// From a plug-in, which is native code: load only one that you trust. Throws kNotFound if there is
// no such file, kInvalidArgument if it is no plug-in, and kUnimplemented if it needs a newer Skiff.
SKIFF_API std::vector<std::string> LoadOpLibrary(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_ADD_OPS_H_
