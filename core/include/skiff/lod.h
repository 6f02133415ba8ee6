#ifndef SKIFF_LOD_H_
#define SKIFF_LOD_H_

#include <cstdint>
#include <vector>

namespace skiff {

// Splits a tensor's rows into sequences, as Paddle's LoD does. Each level lists offsets that start
// at zero and never fall: into the rows for the last level, and into the next level for any other.
using Lod = std::vector<std::vector<int64_t>>;

}  // namespace skiff

#endif  // SKIFF_LOD_H_
