#ifndef SKIFF_BINDINGS_API_LIBRARY_H_
#define SKIFF_BINDINGS_API_LIBRARY_H_

#include "bindings/types.h"

namespace skiff::bindings {

std::string LibraryVersion();
std::string InstructionSet();

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_LIBRARY_H_
