// The stage that gives each node its device.
#ifndef SKIFF_CORE_COMPILE_PLACE_H_
#define SKIFF_CORE_COMPILE_PLACE_H_

#include "core/compile/target.h"

namespace skiff {

// Whatever follows from the inputs' elements goes to the target's device if that has a kernel for
// it, as do float matrices made from nothing. Arithmetic on sizes stays on the host, so no op waits
// for the device to learn a shape.
//
// Each tensor that must cross gets one upload or download node. Constants get none: a plan holds
// them where they are read. Nor do the results, since each run says where it wants them.
void PlaceNodes(Graph& graph, const Target& target);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_PLACE_H_
