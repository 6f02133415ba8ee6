#include "failures.h"

#include "core/base/file_system.h"

namespace skiff::vision {

std::string Quoted(const std::filesystem::path& path) { return "'" + Utf8Of(path) + "'"; }

}  // namespace skiff::vision
