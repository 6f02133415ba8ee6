#ifndef SKIFF_CORE_FORMATS_COMMON_FILE_KIND_H_
#define SKIFF_CORE_FORMATS_COMMON_FILE_KIND_H_

#include <string_view>

#include "absl/status/status.h"
#include "core/formats/common/byte_reader.h"

namespace skiff {

// What a file is, by its first bytes and never by its name.
enum class FileKind {
  kUnknown,
  kEmpty,
  kPdmodel,
  kJson,
  kWeights,
  kProperties,
  kPickle,
  kGitLfsPointer,
  kOnnx,
  kArchive,
  kNpy,
  kUtf16,
  kWebPage,
};

FileKind Identify(const ByteReader& file);

inline bool IsProgram(FileKind kind) {
  return kind == FileKind::kPdmodel || kind == FileKind::kJson;
}

// What a file of this kind seems to be, and what to do about it.
std::string_view Describe(FileKind kind);

// Says what the file seems to be instead of `wanted`, such as "a Paddle program", and what to do.
absl::Status WrongKindOfFile(FileKind kind, std::string_view wanted);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_FILE_KIND_H_
