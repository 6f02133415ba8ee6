// The file calls that differ between operating systems, which file_posix.cc and file_windows.cc
// implement. std::filesystem's own calls are not used: on Windows they fail past 260 characters.
//
// A failure is kNotFound if the path leads nowhere, and otherwise kAlreadyExists or
// kPermissionDenied, which users see as kFileAccess. Messages leave the path for the caller to add.
#ifndef SKIFF_CORE_BASE_FILE_SYSTEM_H_
#define SKIFF_CORE_BASE_FILE_SYSTEM_H_

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace skiff {

// Text is UTF-8. A path's own conversions use the user's code page on Windows.
inline std::string Utf8Of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}
inline std::filesystem::path PathFromUtf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace skiff

namespace skiff::os {

enum class EntryKind : uint8_t { kNothing, kFile, kFolder, kOther };
enum class Links : uint8_t { kFollow, kDoNotFollow };
enum class IfExists : uint8_t { kReplace, kFail };

// kNothing also if the system refuses to say. A link that is not followed is kOther.
EntryKind KindAt(const std::filesystem::path& path, Links links = Links::kFollow);

// The names of a folder's entries, in no order. An empty path is the current folder.
absl::StatusOr<std::vector<std::filesystem::path>> NamesIn(const std::filesystem::path& folder);

// The path itself if the system refuses to say.
std::filesystem::path AbsolutePath(const std::filesystem::path& path);

// The absolute path of something that exists, with no link in it.
absl::StatusOr<std::filesystem::path> RealPath(const std::filesystem::path& path);

// An absolute path that does not end in a symbolic link.
absl::StatusOr<std::filesystem::path> FollowLinks(const std::filesystem::path& path);

// The same for all the paths and links that lead to one file, until that is written to.
struct FileIdentity {
  auto operator<=>(const FileIdentity&) const = default;

  uint64_t device;
  uint64_t inode;
  // Tells the file from an earlier one whose inode it was given.
  int64_t modified_seconds;
  int64_t modified_nanoseconds;
};

// Nothing if the path leads nowhere.
std::optional<FileIdentity> IdentityOf(const std::filesystem::path& path);

// An open file. It may be renamed, replaced or removed meanwhile, and child processes do not get
// it.
class Descriptor {
 public:
  enum class Lock : uint8_t { kTaken, kHeldByAnother, kNotSupported };

  // Anything but a regular file is refused, without waiting for a pipe's writer.
  static absl::StatusOr<Descriptor> OpenToRead(const std::filesystem::path& path);
  // It does not follow a link.
  static absl::StatusOr<Descriptor> OpenToLock(const std::filesystem::path& path);
  // These make a file to write, with the permissions of `model` if that exists.
  static absl::StatusOr<Descriptor> Create(const std::filesystem::path& path,
                                           const std::filesystem::path& model);
  // In the folder of `model`, to be named by Link. Nothing if the system has no such files.
  static std::optional<Descriptor> CreateNameless(const std::filesystem::path& model);

  Descriptor(Descriptor&& other) noexcept : handle_(std::exchange(other.handle_, kClosed)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  absl::StatusOr<int64_t> Size() const;
  // These return how many bytes they moved: at least one, unless a read starts at the end.
  absl::StatusOr<int64_t> ReadSome(int64_t offset, int64_t bytes, void* destination) const;
  absl::StatusOr<int64_t> AppendSome(std::string_view bytes) const;
  absl::Status Sync() const;

  // The lock ends with the descriptor, and stops nobody from reading.
  Lock TryLock() const;
  // Whether `path` leads to this very file, and not to one that has replaced it.
  bool IsAt(const std::filesystem::path& path) const;
  // Gives a nameless file a name, which must be free.
  absl::Status Link(const std::filesystem::path& name) const;

 private:
  static constexpr intptr_t kClosed = -1;

  explicit Descriptor(intptr_t handle) : handle_(handle) {}

  intptr_t handle_;
};

// Fails if the user may not write to the file that is there.
absl::Status CheckMayReplace(const std::filesystem::path& file);

// Those who have `to` open keep the file that they opened.
absl::Status Rename(const std::filesystem::path& from, const std::filesystem::path& to,
                    IfExists if_exists);
// The name is free at once, even if the file is open.
absl::Status Unlink(const std::filesystem::path& file);
// Waits until the disk has the names in the folder of `file`.
absl::Status SyncFolderOf(const std::filesystem::path& file);

// Creates `folder`, and whichever of those above it are missing.
absl::Status CreateFolders(const std::filesystem::path& folder);

// Temporary files are hidden, and unlike any model's: ".skiff-PROCESS-COUNT.tmp".
inline constexpr std::string_view kTemporaryPrefix = ".skiff-";
inline constexpr std::string_view kTemporarySuffix = ".tmp";
std::string NextTemporaryName();

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_FILE_SYSTEM_H_
