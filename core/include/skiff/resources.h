#ifndef SKIFF_RESOURCES_H_
#define SKIFF_RESOURCES_H_

#include <cstdint>

#include "skiff/export.h"

namespace skiff {

struct Resources {
  // On every device: elements, weights, working memory and the memory that tensors wrap. Graphs,
  // vocabularies and other bookkeeping are estimated.
  int64_t bytes = 0;
  // Those that models keep open.
  int64_t files = 0;
};

// What all of Skiff's objects in this process hold now. It is cheap, and any thread may ask. A host
// with a garbage collector can tell from its growth when to look for forgotten objects.
SKIFF_API Resources ResourcesHeld();

}  // namespace skiff

#endif  // SKIFF_RESOURCES_H_
