#include "core/formats/common/file_kind.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace skiff {

using namespace std::string_view_literals;

namespace {

bool IsArchive(std::string_view head) {
  constexpr size_t kTarMagicOffset = 257;
  // zip, gzip, bzip2, xz, zstd, 7z and rar.
  constexpr std::string_view kMagics[] = {"PK\3\4",           "\x1F\x8B",   "BZh",     "\3757zXZ",
                                          "\x28\xB5\x2F\xFD", "7z\xBC\xAF", "Rar!\x1A"};
  return std::ranges::any_of(kMagics, [&](auto magic) { return head.starts_with(magic); }) ||
         head.find("ustar", kTarMagicOffset) == kTarMagicOffset;
}

// Both of Paddle's messages open with a line feed and a length, which may look like a brace.
FileKind IdentifyMessage(std::string_view head) {
  if (!absl::ConsumePrefix(&head, "\n")) return FileKind::kUnknown;
  while (!head.empty() && (head[0] & 0x80) != 0) head.remove_prefix(1);
  head.remove_prefix(std::min<size_t>(head.size(), 1));
  // Block 0, by its index; or a property, by its name and then its type, whose tag no text holds.
  if (head.starts_with("\x08\0"sv)) return FileKind::kPdmodel;
  const bool is_property = head.starts_with('\n') && head.find('\x10') != std::string_view::npos;
  return is_property ? FileKind::kProperties : FileKind::kUnknown;
}

FileKind IdentifyText(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return FileKind::kUtf16;
  head = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(head, "\xEF\xBB\xBF"));
  if (head.starts_with('{')) return FileKind::kJson;
  if (head.starts_with("version https://git-lfs")) return FileKind::kGitLfsPointer;
  for (const std::string_view tag : {"<!doctype", "<html", "<?xml"}) {
    if (absl::StartsWithIgnoreCase(head, tag)) return FileKind::kWebPage;
  }
  return FileKind::kUnknown;
}

}  // namespace

FileKind Identify(const ByteReader& file) {
  const std::string bytes = file.Head(4096);
  const std::string_view head = bytes;
  if (head.empty()) return FileKind::kEmpty;
  if (head.starts_with("\0\0\0\0"sv)) return FileKind::kWeights;
  if (head.starts_with("\x93NUMPY")) return FileKind::kNpy;
  if (const FileKind kind = IdentifyMessage(head); kind != FileKind::kUnknown) return kind;
  if (const FileKind kind = IdentifyText(head); kind != FileKind::kUnknown) return kind;
  if (IsArchive(head)) return FileKind::kArchive;
  if (head.size() < 3) return FileKind::kUnknown;
  if (head[0] == '\x80' && head[1] >= 2 && head[1] <= 5) return FileKind::kPickle;
  // An ONNX model starts with its IR version, and then any of the fields up to its graph.
  const bool is_onnx = head[0] == '\x08' && absl::StrContains("\x12\x1A\x22\x28\x32\x3A", head[2]);
  return is_onnx ? FileKind::kOnnx : FileKind::kUnknown;
}

std::string_view Describe(FileKind kind) {
  switch (kind) {
    case FileKind::kEmpty:
      return "it is empty; copy or download it again";
    case FileKind::kPdmodel:
      return "it looks like a .pdmodel program; check that no files or arguments are swapped";
    case FileKind::kJson:
      return "it looks like JSON; check that no files or arguments are swapped";
    case FileKind::kWeights:
      return "it looks like a model's weights (.pdiparams); check that no files or arguments are "
             "swapped";
    case FileKind::kProperties:
      return "it looks like a model's properties (.meta); check that no files or arguments are "
             "swapped";
    case FileKind::kNpy:
      return "it looks like a NumPy array; check that no files or arguments are swapped";
    case FileKind::kPickle:
      return "it looks like a Python pickle, such as a training checkpoint (.pdparams); export the "
             "model with paddle.jit.save or paddle.static.save_inference_model";
    case FileKind::kGitLfsPointer:
      return "it is a Git LFS pointer; fetch the real file with `git lfs pull`";
    case FileKind::kOnnx:
      return "it looks like an ONNX model; check that no files or arguments are swapped";
    case FileKind::kArchive:
      return "it looks like an archive (.zip, .tar, .npz or the like); unpack it first";
    case FileKind::kUtf16:
      return "it looks like text in UTF-16; save it as UTF-8";
    case FileKind::kWebPage:
      return "it looks like a web page; download the file itself, and not the page about it";
    case FileKind::kUnknown:
      break;
  }
  return "its first bytes are of no format that Skiff knows; it may be cut short or damaged";
}

absl::Status WrongKindOfFile(FileKind kind, std::string_view wanted) {
  return DataLoss("not ", wanted, ": ", Describe(kind));
}

}  // namespace skiff
