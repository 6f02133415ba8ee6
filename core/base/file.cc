#include "core/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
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
  return absl::AlreadyExistsError("the file exists, and overwriting it was not allowed");
}

// Hidden, and unlike the name of any model's file.
constexpr std::string_view kTemporaryPrefix = ".skiff-";
constexpr std::string_view kTemporarySuffix = ".tmp";

std::string NextTemporaryName() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat(kTemporaryPrefix, getpid(), "-", count++, kTemporarySuffix);
}

bool IsTemporaryName(std::string_view name) {
  return absl::ConsumePrefix(&name, kTemporaryPrefix) &&
         absl::ConsumeSuffix(&name, kTemporarySuffix) && std::ranges::count(name, '-') == 1 &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isdigit(c) || c == '-'; });
}

std::string PathOfDescriptor(int descriptor) { return absl::StrCat("/proc/self/fd/", descriptor); }

// A file that can be given a name later, or -1 if the system has no such files.
int OpenNameless(const std::filesystem::path& folder, mode_t permissions) {
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions);
  if (descriptor < 0 || access(PathOfDescriptor(descriptor).c_str(), F_OK) == 0) return descriptor;
  close(descriptor);
  return -1;
}

// Network file systems lock only what is open for writing.
int OpenToLock(const std::filesystem::path& path) {
  constexpr int kFlags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  const int descriptor = open(path.c_str(), O_RDWR | kFlags);
  return descriptor >= 0 ? descriptor : open(path.c_str(), O_RDONLY | kFlags);
}

// Takes the lock if it is free. Any other failure means that the file system has no locks.
bool IsLockedByAnother(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool IsOpenAt(int descriptor, const std::filesystem::path& path) {
  struct stat own{};
  struct stat other{};
  return fstat(descriptor, &own) == 0 && stat(path.c_str(), &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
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

std::optional<FileIdentity> IdentityOf(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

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
  return IsOpenAt(descriptor_, path);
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
  file.descriptor_ = OpenNameless(file.destination_.parent_path(), permissions);
  if (file.descriptor_ >= 0) {
    flock(file.descriptor_, LOCK_EX | LOCK_NB);
  } else {
    SKIFF_RETURN_IF_ERROR(file.OpenUnderTemporaryName(permissions));
  }
  if (exists) fchmod(file.descriptor_, permissions);  // The umask may have taken some away.
  return file;
}

absl::Status StagedFile::OpenUnderTemporaryName(uint32_t permissions) {
  const std::filesystem::path folder = destination_.parent_path();
  // Not for each of many files, which would take quadratic time.
  thread_local size_t last_folder = 0;
  if (const size_t hash = hash_value(folder); std::exchange(last_folder, hash) != hash) {
    RemoveAbandonedFiles(folder);
  }
  while (temporary_.empty()) {
    std::filesystem::path name = folder / NextTemporaryName();
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (descriptor_ < 0 && errno == EEXIST) continue;
    if (descriptor_ < 0) return FileError("create");
    // Until it is locked, another process may take it for abandoned.
    if (IsLockedByAnother(descriptor_) || !IsOpenAt(descriptor_, name)) {
      close(std::exchange(descriptor_, -1));
    } else {
      temporary_ = std::move(name);
    }
  }
  return absl::OkStatus();
}

int StagedFile::Link(const std::filesystem::path& name) const {
  const std::string self = PathOfDescriptor(descriptor_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

StagedFile::StagedFile(std::filesystem::path destination, IfExists if_exists)
    : destination_(std::move(destination)), if_exists_(if_exists) {}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      if_exists_(other.if_exists_),
      temporary_(std::exchange(other.temporary_, {})),
      descriptor_(std::exchange(other.descriptor_, -1)),
      is_flushed_(other.is_flushed_),
      status_(std::move(other.status_)) {}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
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
  if (status_.ok() && !std::exchange(is_flushed_, true) && !Sync(descriptor_)) {
    status_ = FileError("write");
  }
  return status_;
}

absl::Status StagedFile::Commit() {
  SKIFF_RETURN_IF_ERROR(Flush());
  if (temporary_.empty() && Link(destination_) == 0) return SyncFolderOf(destination_);
  // Only a file that has a name can replace another.
  while (temporary_.empty()) {
    std::filesystem::path name = destination_.parent_path() / NextTemporaryName();
    const int error = Link(name);
    if (error == 0) temporary_ = std::move(name);
    if (error != 0 && error != EEXIST) return FileError("create", error);
  }
  SKIFF_RETURN_IF_ERROR(Rename(temporary_.c_str(), destination_.c_str(), if_exists_));
  temporary_.clear();
  return SyncFolderOf(destination_);
}

absl::Status StagedFile::CommitAs(std::string_view name) {
  destination_.replace_filename(name);
  if_exists_ = IfExists::kFail;
  return Commit();
}

absl::StatusOr<FileLock> FileLock::Take(const std::filesystem::path& path) {
  using std::chrono::steady_clock;
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  const auto deadline = steady_clock::now() + std::chrono::seconds(30);
  for (; steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    FileLock lock(OpenToLock(path));
    if (lock.descriptor_ < 0) return FileError("open");
    // The last holder may have removed or replaced the file since it was opened.
    if (!IsLockedByAnother(lock.descriptor_) && IsOpenAt(lock.descriptor_, path)) return lock;
  }
  return absl::PermissionDeniedError("another writer holds it");
}

FileLock::FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

void RemoveAbandonedFiles(const std::filesystem::path& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const int descriptor = IsTemporaryName(path.filename().native()) ? OpenToLock(path) : -1;
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && IsOpenAt(descriptor, path)) {
      unlink(path.c_str());
    }
    close(descriptor);
  }
}

absl::Status RenameFile(const std::filesystem::path& from, const std::filesystem::path& to) {
  SKIFF_RETURN_IF_ERROR(Rename(from.c_str(), to.c_str(), IfExists::kReplace));
  return SyncFolderOf(to);
}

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
