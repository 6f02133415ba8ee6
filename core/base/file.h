// Every call to the operating system that reads or writes a file. A failure is kNotFound if the
// path leads nowhere, and otherwise kPermissionDenied, which users see as kFileAccess. Messages
// leave the path for the caller to add.
#ifndef SKIFF_CORE_BASE_FILE_H_
#define SKIFF_CORE_BASE_FILE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "absl/status/statusor.h"

namespace skiff::os {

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

// A file that is written under a temporary name beside its destination, which stays as it was until
// Commit. It is removed unless it was committed.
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

  // Flushes if need be, renames the file into place in one step, and waits until the disk has the
  // new name.
  absl::Status Commit();

 private:
  StagedFile(std::filesystem::path destination, IfExists if_exists);

  std::filesystem::path destination_;
  IfExists if_exists_;
  // Empty if there is nothing to remove.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  absl::Status status_;
};

// An empty file that says that work is under way. One that is not removed stays, as it does after a
// crash. Only one object holds a path at a time, among all processes.
class Marker {
 public:
  // Takes over one that was left behind. Waits some seconds for another holder, and then fails.
  static absl::StatusOr<Marker> Place(const std::filesystem::path& path);

  Marker(Marker&& other) noexcept;
  Marker& operator=(Marker&&) = delete;
  ~Marker();

  absl::Status Remove();

 private:
  Marker(std::filesystem::path path, int descriptor);

  std::filesystem::path path_;
  int descriptor_;
};

// A file that is missing is no failure.
absl::Status RemoveFile(const std::filesystem::path& path);

// Writes `parts` one after another, through a StagedFile.
absl::Status WriteFile(const std::filesystem::path& path,
                       std::initializer_list<std::string_view> parts);

// Creates whichever of the folders that lead to `file` are missing.
absl::Status CreateFoldersOf(const std::filesystem::path& file);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_FILE_H_
