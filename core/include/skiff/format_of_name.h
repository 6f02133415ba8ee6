#ifndef SKIFF_FORMAT_OF_NAME_H_
#define SKIFF_FORMAT_OF_NAME_H_

#include <filesystem>
#include <optional>

#include "skiff/document.h"
#include "skiff/export.h"

namespace skiff {

// The format that Document::Save would write to a file of that name, if any.
SKIFF_API std::optional<DocumentFormat> FormatOfName(const std::filesystem::path& file);

}  // namespace skiff

#endif  // SKIFF_FORMAT_OF_NAME_H_
