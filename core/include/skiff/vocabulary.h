#ifndef SKIFF_VOCABULARY_H_
#define SKIFF_VOCABULARY_H_

#include <cstdint>
#include <map>
#include <string>

namespace skiff {

// The id of each token. Tokens are UTF-8.
using Vocabulary = std::map<std::string, int32_t>;

}  // namespace skiff

#endif  // SKIFF_VOCABULARY_H_
