// Every call to the operating system that reads or writes a file. A failure is kNotFound if the
// path leads nowhere, and otherwise kAlreadyExists or kPermissionDenied, which users see as
// kFileAccess. Messages leave the path for the caller to add.
#ifndef SKIFF_CORE_BASE_FILE_H_
#define SKIFF_CORE_BASE_FILE_H_

#include <compare>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"

namespace skiff::os {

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

// An absolute path that does not end in a symbolic link, even if the link's target is missing.
absl::StatusOr<std::filesystem::path> FollowLinks(const std::filesystem::path& path);

// A regular file that is open for reading.
class InputFile {
 public:
  static absl::StatusOr<InputFile> Open(const std::filesystem::path& path);

  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  int64_t size() const { return size_; }
  absl::Status Read(int64_t offset, int64_t bytes, void* destination) const;

  // Whether `path` leads to this very file, and not to one that has replaced it.
  bool IsAt(const std::filesystem::path& path) const;

 private:
  explicit InputFile(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
  int64_t size_ = 0;
};

enum class IfExists : uint8_t { kReplace, kFail };

// The one way in which Skiff writes a file. The destination stays as it was until Commit. Until
// then the new file has no name, so not even a kill leaves it behind. Where the file system cannot
// do that, it has a hidden one, which RemoveAbandonedFiles knows.
//
// The object holds the new file's FileLock for as long as it lives.
class StagedFile {
 public:
  // The folder must exist. A symbolic link is followed, a file that is replaced passes on its
  // permissions, and anything but a regular file is refused.
  static absl::StatusOr<StagedFile> Create(const std::filesystem::path& destination,
                                           IfExists if_exists = IfExists::kReplace);

  StagedFile(StagedFile&& other) noexcept;
  StagedFile& operator=(StagedFile&&) = delete;
  ~StagedFile();

  // Appends, without buffering. Once a call has failed, all later ones fail in the same way.
  absl::Status Write(std::string_view bytes);

  // Ends the writing, and waits until the bytes are on the disk. To change several files together,
  // flush them all before committing any: a full disk shows here at the latest.
  absl::Status Flush();

  // Flushes if need be, puts the file in place in one step, and waits until the disk has its name.
  absl::Status Commit();
  // The same, but the file gets a new name in its destination's folder.
  absl::Status CommitAs(std::string_view name);

 private:
  StagedFile(std::filesystem::path destination, IfExists if_exists);

  absl::Status OpenUnderTemporaryName(uint32_t permissions);
  // Gives the file a name, which must be free. Returns 0 or the system's error number.
  int Link(const std::filesystem::path& name) const;

  std::filesystem::path destination_;
  IfExists if_exists_;
  // Empty while the file has no name, and once it is committed.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_flushed_ = false;
  absl::Status status_;
};

// Only one object holds a file at a time, among all processes. A process that ends lets go.
class FileLock {
 public:
  // Waits some seconds for another holder, and then fails. kNotFound if the file is gone by then.
  static absl::StatusOr<FileLock> Take(const std::filesystem::path& path);

  FileLock(FileLock&& other) noexcept;
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  explicit FileLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

// Removes the temporary files in `folder` whose StagedFile's process has ended.
void RemoveAbandonedFiles(const std::filesystem::path& folder);

// Replaces `to` in one step, and waits until the disk has the new name.
absl::Status RenameFile(const std::filesystem::path& from, const std::filesystem::path& to);

// A file that is missing is no failure.
absl::Status RemoveFile(const std::filesystem::path& path);

// Writes `parts` one after another, through a StagedFile.
absl::Status WriteFile(const std::filesystem::path& path,
                       std::initializer_list<std::string_view> parts);

// Creates whichever of the folders that lead to `file` are missing.
absl::Status CreateFoldersOf(const std::filesystem::path& file);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_FILE_H_
