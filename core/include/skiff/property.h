#ifndef SKIFF_PROPERTY_H_
#define SKIFF_PROPERTY_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace skiff {

// A value that was saved beside a model's functions.
using Property = std::variant<int64_t, double, std::string, std::vector<int64_t>,
                              std::vector<double>, std::vector<std::string>>;

}  // namespace skiff

#endif  // SKIFF_PROPERTY_H_
