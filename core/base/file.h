// Reading files, and writing them so that nothing is lost. Errors are as in file_system.h.
#ifndef SKIFF_CORE_BASE_FILE_H_
#define SKIFF_CORE_BASE_FILE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/file_system.h"

namespace skiff::os {

// A regular file that is open for reading.
class InputFile {
 public:
  static absl::StatusOr<InputFile> Open(const std::filesystem::path& path);

  int64_t size() const { return size_; }
  absl::Status Read(int64_t offset, int64_t bytes, void* destination) const;

  // Whether `path` leads to this very file, and not to one that has replaced it.
  bool IsAt(const std::filesystem::path& path) const { return descriptor_.IsAt(path); }

 private:
  InputFile(Descriptor descriptor, int64_t size)
      : descriptor_(std::move(descriptor)), size_(size) {}

  Descriptor descriptor_;
  int64_t size_;
};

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
  StagedFile(std::filesystem::path destination, IfExists if_exists, Descriptor descriptor,
             std::filesystem::path temporary);

  std::filesystem::path destination_;
  IfExists if_exists_;
  Descriptor descriptor_;
  // Empty while the file has no name, and once it is committed.
  std::filesystem::path temporary_;
  bool is_flushed_ = false;
  absl::Status status_;
};

// Only one object holds a file at a time, among all processes. A process that ends lets go.
class FileLock {
 public:
  // Waits some seconds for another holder, and then fails. kNotFound if the file is gone by then.
  static absl::StatusOr<FileLock> Take(const std::filesystem::path& path);

 private:
  explicit FileLock(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

  Descriptor descriptor_;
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

// The paths of all but the folders in `folder` and below it, in no order. Links are not followed.
absl::StatusOr<std::vector<std::filesystem::path>> FilesUnder(const std::filesystem::path& folder);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_FILE_H_
