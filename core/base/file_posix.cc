// file_system.h on Linux and macOS.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/syscall.h>
#endif

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/base/file_system.h"
#include "core/base/status.h"

namespace skiff::os {
namespace {

namespace fs = std::filesystem;

// macOS refuses to read or write 2 GB at once.
constexpr int64_t kMostBytesPerCall = 1 << 30;

absl::Status FileError(std::string_view action, int number = errno) {
  return {number == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kPermissionDenied,
          absl::StrCat("cannot ", action, ": ", std::generic_category().message(number))};
}

// For a call that makes a name.
absl::Status CreationError() {
  return errno == EEXIST ? absl::AlreadyExistsError("the file exists") : FileError("create");
}

// Opens a new file with the permissions of `model`, or the usual ones.
int OpenLike(const fs::path& path, int flags, const fs::path& model) {
  struct stat old{};
  const bool exists = stat(model.c_str(), &old) == 0;
  const mode_t permissions = exists ? old.st_mode & 0777 : 0666;
  const int file = open(path.c_str(), flags | O_WRONLY | O_CLOEXEC, permissions);
  if (file >= 0 && exists) fchmod(file, permissions);  // The umask may have taken some away.
  return file;
}

std::string PathOfDescriptor(intptr_t file) { return absl::StrCat("/proc/self/fd/", file); }

#if defined(__APPLE__)
timespec ModifiedAt(const struct stat& status) { return status.st_mtimespec; }

bool RenameIfFree(const char* from, const char* to) {
  return renamex_np(from, to, RENAME_EXCL) == 0;
}
#else
timespec ModifiedAt(const struct stat& status) { return status.st_mtim; }

// Neither musl nor glibc 2.17 has a function for this call.
bool RenameIfFree(const char* from, const char* to) {
  constexpr unsigned kNoReplace = 1;
  return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, kNoReplace) == 0;
}
#endif

// A file system that cannot sync says EINVAL.
absl::Status SyncDescriptor(int file) {
  return fsync(file) == 0 || errno == EINVAL ? absl::OkStatus() : FileError("write");
}

}  // namespace

EntryKind KindAt(const fs::path& path, Links links) {
  struct stat status{};
  const int flags = links == Links::kFollow ? 0 : AT_SYMLINK_NOFOLLOW;
  if (fstatat(AT_FDCWD, path.c_str(), &status, flags) != 0) return EntryKind::kNothing;
  if (S_ISREG(status.st_mode)) return EntryKind::kFile;
  return S_ISDIR(status.st_mode) ? EntryKind::kFolder : EntryKind::kOther;
}

absl::StatusOr<std::vector<fs::path>> NamesIn(const fs::path& folder) {
  std::vector<fs::path> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return FileError("list", error.value());
  return names;
}

fs::path AbsolutePath(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  return error ? path : absolute;
}

absl::StatusOr<fs::path> RealPath(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::canonical(path, error);
  if (error) return FileError("open", error.value());
  return real;
}

// A link is followed even if its target is missing.
absl::StatusOr<fs::path> FollowLinks(const fs::path& path) {
  fs::path followed = AbsolutePath(path);
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    std::error_code error;
    const fs::path target = fs::read_symlink(followed, error);
    if (error) return followed;
    followed = followed.parent_path() / target;
  }
  return FileError("create", ELOOP);
}

std::optional<FileIdentity> IdentityOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const timespec modified = ModifiedAt(status);
  return FileIdentity{static_cast<uint64_t>(status.st_dev), status.st_ino, modified.tv_sec,
                      modified.tv_nsec};
}

absl::StatusOr<Descriptor> Descriptor::OpenToRead(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file.handle_ < 0 || fstat(file.handle_, &status) != 0) return FileError("open");
  if (!S_ISREG(status.st_mode)) return InvalidArgument("not a regular file");
  return file;
}

// Network file systems lock only what is open for writing.
absl::StatusOr<Descriptor> Descriptor::OpenToLock(const fs::path& path) {
  for (const int access : {O_RDWR, O_RDONLY}) {
    const int file = open(path.c_str(), access | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0) return Descriptor(file);
  }
  return FileError("open");
}

absl::StatusOr<Descriptor> Descriptor::Create(const fs::path& path, const fs::path& model) {
  const int file = OpenLike(path, O_CREAT | O_EXCL, model);
  if (file < 0) return CreationError();
  return Descriptor(file);
}

std::optional<Descriptor> Descriptor::CreateNameless([[maybe_unused]] const fs::path& model) {
#if defined(O_TMPFILE)
  Descriptor file(OpenLike(model.parent_path(), O_TMPFILE, model));
  if (file.handle_ >= 0 && access(PathOfDescriptor(file.handle_).c_str(), F_OK) == 0) return file;
#endif
  return std::nullopt;
}

Descriptor::~Descriptor() {
  if (handle_ != kClosed) close(handle_);
}

absl::StatusOr<int64_t> Descriptor::Size() const {
  struct stat status{};
  if (fstat(handle_, &status) != 0) return FileError("open");
  return status.st_size;
}

absl::StatusOr<int64_t> Descriptor::ReadSome(int64_t offset, int64_t bytes,
                                             void* destination) const {
  for (;;) {
    const ssize_t count = pread(handle_, destination, std::min(bytes, kMostBytesPerCall), offset);
    if (count >= 0) return count;
    if (errno != EINTR) return FileError("read");
  }
}

absl::StatusOr<int64_t> Descriptor::AppendSome(std::string_view bytes) const {
  bytes = bytes.substr(0, kMostBytesPerCall);
  for (;;) {
    const ssize_t count = write(handle_, bytes.data(), bytes.size());
    if (count > 0) return count;
    if (count < 0 && errno != EINTR) return FileError("write");
  }
}

absl::Status Descriptor::Sync() const { return SyncDescriptor(handle_); }

Descriptor::Lock Descriptor::TryLock() const {
  if (flock(handle_, LOCK_EX | LOCK_NB) == 0) return Lock::kTaken;
  return errno == EWOULDBLOCK ? Lock::kHeldByAnother : Lock::kNotSupported;
}

bool Descriptor::IsAt(const fs::path& path) const {
  struct stat own{};
  struct stat other{};
  return fstat(handle_, &own) == 0 && stat(path.c_str(), &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

absl::Status Descriptor::Link(const fs::path& name) const {
  const std::string self = PathOfDescriptor(handle_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0
             ? absl::OkStatus()
             : CreationError();
}

absl::Status CheckMayReplace(const fs::path& file) {
  return faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) == 0 ? absl::OkStatus()
                                                                  : FileError("replace");
}

absl::Status Rename(const fs::path& from, const fs::path& to, IfExists if_exists) {
  if (if_exists == IfExists::kReplace) {
    return rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus() : FileError("replace");
  }
  if (RenameIfFree(from.c_str(), to.c_str())) return absl::OkStatus();
  // Network file systems and old kernels lack that call, but have hard links.
  if (errno == EEXIST || link(from.c_str(), to.c_str()) != 0) return CreationError();
  unlink(from.c_str());
  return absl::OkStatus();
}

absl::Status Unlink(const fs::path& file) {
  return unlink(file.c_str()) == 0 ? absl::OkStatus() : FileError("remove");
}

absl::Status SyncFolderOf(const fs::path& file) {
  const fs::path path = file.has_parent_path() ? file.parent_path() : ".";
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return absl::OkStatus();  // A folder may be writable and not readable.
  absl::Status status = SyncDescriptor(folder);
  close(folder);
  return status;
}

absl::Status CreateFolders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return error ? FileError("create its folder", error.value()) : absl::OkStatus();
}

std::string NextTemporaryName() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat(kTemporaryPrefix, getpid(), "-", count++, kTemporarySuffix);
}

}  // namespace skiff::os
