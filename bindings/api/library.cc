#include "bindings/api/library.h"

#include "skiff/version.h"

namespace skiff::bindings {

std::string LibraryVersion() { return std::string(Version()); }
std::string InstructionSet() { return std::string(CpuInstructionSet()); }

}  // namespace skiff::bindings
