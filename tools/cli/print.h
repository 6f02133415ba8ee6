#ifndef SKIFF_TOOLS_CLI_PRINT_H_
#define SKIFF_TOOLS_CLI_PRINT_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "nlohmann/json_fwd.hpp"
#include "skiff/data_type.h"

namespace skiff::cli {

using Json = nlohmann::ordered_json;

// Names in a model may be any bytes; those that are not UTF-8 become U+FFFD.
void PrintJson(const Json& json);

// Control characters become question marks.
std::string Harmless(std::string text);

// Prints indented rows in aligned columns, harmlessly.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

// "float32[?, 3, 48, 320]".
std::string TypeText(DataType dtype, std::span<const int64_t> shape);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_PRINT_H_
