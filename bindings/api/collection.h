// When to look for forgotten objects. A garbage collector sees only their small managed owners, and
// would let them fill the machine, so Java and C# each run theirs when Skiff's holdings have grown.
#ifndef SKIFF_BINDINGS_API_COLLECTION_H_
#define SKIFF_BINDINGS_API_COLLECTION_H_

#include "bindings/types.h"

namespace skiff::bindings {

// Whether the bytes or the files have passed their threshold.
bool IsCollectionDue();

// Sets the thresholds above what has survived. They move at no other time, so a program that closes
// its objects causes a few collections on the way to its peak, and none afterwards.
void EndCollection(int64_t managed_heap_bytes);

int64_t BytesHeld();
int64_t FilesHeld();

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_COLLECTION_H_
