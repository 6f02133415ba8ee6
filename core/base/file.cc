#include "core/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "core/base/status.h"

namespace skiff::os {
namespace {

// The system would cut the path short there.
absl::Status CheckHasNoNull(const std::filesystem::path& path) {
  if (path.native().find('\0') == std::string::npos) return absl::OkStatus();
  return InvalidArgument("the path holds a null character");
}

absl::Status FileError(std::string_view action, int number = errno) {
  return {number == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kPermissionDenied,
          absl::StrCat("cannot ", action, ": ", std::generic_category().message(number))};
}

absl::Status AlreadyExists() {
  return absl::PermissionDeniedError("the file exists, and overwriting it was not allowed");
}

// An absolute path that does not end in a symbolic link, even if the link's target is missing.
absl::StatusOr<std::filesystem::path> FollowLinks(const std::filesystem::path& path) {
  if (path.empty()) return InvalidArgument("the path is empty");
  std::error_code error;
  std::filesystem::path followed = std::filesystem::absolute(path, error);
  if (error) return FileError("create", error.value());
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    const std::filesystem::path target = std::filesystem::read_symlink(followed, error);
    if (error) return followed;
    followed = followed.parent_path() / target;
  }
  return FileError("create", ELOOP);
}

// Hidden, and unlike the name of any model's file, in case a killed process leaves it behind.
std::string NextTemporaryName() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat(".skiff-", getpid(), "-", count++, ".tmp");
}

absl::Status Rename(const char* from, const char* to, IfExists if_exists) {
  if (if_exists == IfExists::kReplace) {
    return rename(from, to) == 0 ? absl::OkStatus() : FileError("replace");
  }
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return absl::OkStatus();
  // Network file systems lack that flag, but have hard links.
  if (errno != EEXIST && link(from, to) == 0) {
    unlink(from);
    return absl::OkStatus();
  }
  return errno == EEXIST ? AlreadyExists() : FileError("create");
}

// A file system that cannot sync says EINVAL.
bool Sync(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

absl::Status SyncFolderOf(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return absl::OkStatus();  // A folder may be writable and not readable.
  absl::Status status = Sync(descriptor) ? absl::OkStatus() : FileError("write");
  close(descriptor);
  return status;
}

}  // namespace

absl::StatusOr<InputFile> InputFile::Open(const std::filesystem::path& path) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  InputFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &status) != 0) return FileError("open");
  if (!S_ISREG(status.st_mode)) return InvalidArgument("not a regular file");
  file.size_ = status.st_size;
  return file;
}

InputFile::InputFile(InputFile&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), size_(other.size_) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status InputFile::Read(int64_t offset, int64_t bytes, void* destination) const {
  for (int64_t done = 0; done < bytes;) {
    const ssize_t count =
        pread(descriptor_, static_cast<char*>(destination) + done, bytes - done, offset + done);
    if (count == 0) return DataLoss("the file shrank while it was being read");
    if (count < 0 && errno != EINTR) return FileError("read");
    if (count > 0) done += count;
  }
  return absl::OkStatus();
}

bool InputFile::IsAt(const std::filesystem::path& path) const {
  struct stat own{};
  struct stat other{};
  return fstat(descriptor_, &own) == 0 && stat(path.c_str(), &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

absl::StatusOr<StagedFile> StagedFile::Create(const std::filesystem::path& destination,
                                              IfExists if_exists) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(destination));
  struct stat old{};
  const bool exists = stat(destination.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    return absl::PermissionDeniedError("cannot replace: not a regular file");
  }
  if (exists && if_exists == IfExists::kFail) return AlreadyExists();
  if (exists && faccessat(AT_FDCWD, destination.c_str(), W_OK, AT_EACCESS) != 0) {
    return FileError("replace");
  }

  SKIFF_ASSIGN_OR_RETURN(std::filesystem::path followed, FollowLinks(destination));
  StagedFile file(std::move(followed), if_exists);
  const mode_t permissions = exists ? old.st_mode & 0777 : 0666;
  while (file.descriptor_ < 0) {
    std::filesystem::path name = file.destination_.parent_path() / NextTemporaryName();
    file.descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (file.descriptor_ < 0 && errno != EEXIST) return FileError("create");
    if (file.descriptor_ >= 0) file.temporary_ = std::move(name);
  }
  if (exists) fchmod(file.descriptor_, permissions);  // The umask may have taken some away.
  return file;
}

StagedFile::StagedFile(std::filesystem::path destination, IfExists if_exists)
    : destination_(std::move(destination)), if_exists_(if_exists) {}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      if_exists_(other.if_exists_),
      temporary_(std::exchange(other.temporary_, {})),
      descriptor_(std::exchange(other.descriptor_, -1)),
      status_(std::move(other.status_)) {}

StagedFile::~StagedFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

absl::Status StagedFile::Write(std::string_view bytes) {
  while (status_.ok() && !bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) status_ = FileError("write");
    if (written > 0) bytes.remove_prefix(written);
  }
  return status_;
}

absl::Status StagedFile::Flush() {
  if (!status_.ok() || descriptor_ < 0) return status_;
  if (!Sync(descriptor_) || close(std::exchange(descriptor_, -1)) != 0) {
    status_ = FileError("write");
  }
  return status_;
}

absl::Status StagedFile::Commit() {
  SKIFF_RETURN_IF_ERROR(Flush());
  SKIFF_RETURN_IF_ERROR(Rename(temporary_.c_str(), destination_.c_str(), if_exists_));
  temporary_.clear();
  return SyncFolderOf(destination_);
}

Marker::Marker(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

Marker::Marker(Marker&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

Marker::~Marker() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<Marker> Marker::Place(const std::filesystem::path& path) {
  using std::chrono::steady_clock;
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  const auto deadline = steady_clock::now() + std::chrono::seconds(30);
  for (; steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    Marker marker(path,
                  open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666));
    if (marker.descriptor_ < 0) return FileError("create");
    // Any other failure means that the file system has no locks.
    if (flock(marker.descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) continue;
    // The last holder may have removed the file since it was opened.
    if (struct stat status = {}; fstat(marker.descriptor_, &status) == 0 && status.st_nlink == 0)
      continue;
    SKIFF_RETURN_IF_ERROR(SyncFolderOf(path));
    return marker;
  }
  return absl::PermissionDeniedError("another writer holds it");
}

absl::Status Marker::Remove() { return RemoveFile(path_); }

absl::Status RemoveFile(const std::filesystem::path& path) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  if (unlink(path.c_str()) == 0) return SyncFolderOf(path);
  return errno == ENOENT ? absl::OkStatus() : FileError("remove");
}

absl::Status WriteFile(const std::filesystem::path& path,
                       std::initializer_list<std::string_view> parts) {
  SKIFF_ASSIGN_OR_RETURN(StagedFile file, StagedFile::Create(path));
  for (const std::string_view part : parts) SKIFF_RETURN_IF_ERROR(file.Write(part));
  return file.Commit();
}

absl::Status CreateFoldersOf(const std::filesystem::path& file) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(file));
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  return error ? FileError("create its folder", error.value()) : absl::OkStatus();
}

}  // namespace skiff::os
