#include "skiff/version.h"
#include "core/backends/backends.h"

namespace skiff {

std::string_view Version() { return SKIFF_VERSION; }

std::string_view CpuInstructionSet() { return HostBackend().instruction_set(); }

}  // namespace skiff
