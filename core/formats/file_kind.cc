#include "core/formats/file_kind.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace skiff {

using namespace std::string_view_literals;

namespace {

std::string_view Description(FileKind kind) {
  switch (kind) {
    case FileKind::kEmpty:
      return "it is empty";
    case FileKind::kPdmodel:
      return "it looks like a .pdmodel program";
    case FileKind::kJson:
      return "it looks like JSON";
    case FileKind::kWeights:
      return "it looks like a model's weights (.pdiparams)";
    case FileKind::kPickle:
      return "it looks like a training checkpoint (.pdparams); export the model with "
             "paddle.jit.save or paddle.static.save_inference_model";
    case FileKind::kGitLfsPointer:
      return "it is a Git LFS pointer; fetch the real file with `git lfs pull`";
    case FileKind::kOnnx:
      return "it looks like an ONNX model; use the Paddle export that it was made from";
    case FileKind::kArchive:
      return "it looks like an archive; unpack it first";
    case FileKind::kNpy:
      return "it looks like a NumPy array";
    case FileKind::kUnknown:
      break;
  }
  return "its first bytes are of no format that Skiff knows";
}

}  // namespace

FileKind Identify(const ByteReader& file) {
  constexpr size_t kTarMagicOffset = 257;
  const std::string bytes = file.Head(4096);
  const std::string_view head = bytes;
  if (head.empty()) return FileKind::kEmpty;
  if (head.starts_with("\0\0\0\0"sv)) return FileKind::kWeights;
  if (head.starts_with("\x93NUMPY")) return FileKind::kNpy;
  if (head.starts_with("version https://git-lfs")) return FileKind::kGitLfsPointer;
  if (head.starts_with("PK\3\4") || head.starts_with("\x1F\x8B") ||
      head.find("ustar", kTarMagicOffset) == kTarMagicOffset) {
    return FileKind::kArchive;
  }
  // A .pdmodel opens with block 0, whose index is its first field. Its first byte is a line feed,
  // and its second may be a brace, so this test comes before the one for JSON.
  if (head[0] == '\n' && head.find("\x08\0"sv) <= 6) return FileKind::kPdmodel;
  if (absl::StripLeadingAsciiWhitespace(absl::StripPrefix(head, "\xEF\xBB\xBF")).starts_with('{')) {
    return FileKind::kJson;
  }
  if (head.size() < 3) return FileKind::kUnknown;
  if (head[0] == '\x80' && head[1] >= 2 && head[1] <= 5) return FileKind::kPickle;
  if (head[0] == '\x08' && (head[2] == '\x12' || head[2] == '\x3A')) return FileKind::kOnnx;
  return FileKind::kUnknown;
}

absl::Status WrongKindOfFile(FileKind kind, std::string_view wanted) {
  return DataLoss("not ", wanted, ": ", Description(kind));
}

}  // namespace skiff
