// file_system.h on Windows.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/base/file_system.h"
#include "core/base/status.h"
#include "core/base/win32.h"

namespace skiff::os {
namespace {

namespace fs = std::filesystem;

constexpr std::wstring_view kExtended = LR"(\\?\)";
constexpr std::wstring_view kExtendedShare = LR"(\\?\UNC\)";
constexpr std::wstring_view kDevice = LR"(\\.\)";
constexpr int64_t kMostBytesPerCall = 1 << 30;

absl::Status FileError(std::string_view action, DWORD number = GetLastError()) {
  const bool is_missing = number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND ||
                          number == ERROR_DELETE_PENDING;
  return {is_missing ? absl::StatusCode::kNotFound : absl::StatusCode::kPermissionDenied,
          absl::StrCat("cannot ", action, ": ", ErrorText(number))};
}

// For a call that makes a name.
absl::Status CreationError(DWORD number = GetLastError()) {
  const bool exists = number == ERROR_FILE_EXISTS || number == ERROR_ALREADY_EXISTS;
  return exists ? absl::AlreadyExistsError("the file exists") : FileError("create", number);
}

// `fill(buffer, size)` is a call that returns the length it wrote, the size it needs, or 0.
template <class Fill>
std::wstring TextFrom(const Fill& fill) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(length);
    if (fits) return text;
  }
}

// The path as users write it.
fs::path Unextended(std::wstring path) {
  if (path.starts_with(kExtendedShare)) return path.replace(0, kExtendedShare.size(), LR"(\\)");
  return path.starts_with(kExtended) && path.find(L':') == kExtended.size() + 1
             ? path.substr(kExtended.size())
             : path;
}

HANDLE HandleOf(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

// Others may do all that POSIX lets them do meanwhile. Returns -1 on failure.
intptr_t OpenShared(const fs::path& path, DWORD access, DWORD flags,
                    DWORD disposition = OPEN_EXISTING, SECURITY_ATTRIBUTES* security = nullptr) {
  const std::wstring name = ExtendedPath(path);
  return reinterpret_cast<intptr_t>(
      CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  security, disposition, flags, nullptr));
}

// A file or a folder that is open for a moment, or null.
using Entry = std::unique_ptr<void, decltype(&CloseHandle)>;

Entry OpenEntry(const fs::path& path, DWORD access = 0, Links links = Links::kFollow) {
  const DWORD flags = links == Links::kFollow ? 0 : FILE_FLAG_OPEN_REPARSE_POINT;
  const intptr_t entry = OpenShared(path, access, flags | FILE_FLAG_BACKUP_SEMANTICS);
  return {entry == -1 ? nullptr : HandleOf(entry), CloseHandle};
}

EntryKind KindOf(HANDLE entry) {
  FILE_ATTRIBUTE_TAG_INFO info{};
  if (GetFileType(entry) != FILE_TYPE_DISK) return EntryKind::kOther;
  // FAT has no tags, and may refuse to give them.
  if (GetFileInformationByHandleEx(entry, FileAttributeTagInfo, &info, sizeof info) &&
      (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      IsReparseTagNameSurrogate(info.ReparseTag)) {
    return EntryKind::kOther;
  }
  BY_HANDLE_FILE_INFORMATION basics{};
  if (!GetFileInformationByHandle(entry, &basics)) return EntryKind::kOther;
  return (basics.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EntryKind::kFolder
                                                                   : EntryKind::kFile;
}

std::optional<FileIdentity> IdentityOfOpen(HANDLE entry) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (entry == nullptr || !GetFileInformationByHandle(entry, &info)) return std::nullopt;
  const auto joined = [](DWORD high, DWORD low) { return uint64_t{high} << 32 | low; };
  constexpr int64_t kTicksPerSecond = 10'000'000;
  const auto ticks = static_cast<int64_t>(
      joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime));
  return FileIdentity{info.dwVolumeSerialNumber, joined(info.nFileIndexHigh, info.nFileIndexLow),
                      ticks / kTicksPerSecond, ticks % kTicksPerSecond * 100};
}

// Virus scanners and indexers hold a new file for a moment, without letting it be renamed. Returns
// 0 or the error's number.
DWORD Move(const fs::path& from, const fs::path& to, DWORD flags = 0) {
  const std::wstring source = ExtendedPath(from);
  const std::wstring target = ExtendedPath(to);
  constexpr DWORD kLongestPause = 512;
  for (DWORD milliseconds = 1;; milliseconds *= 2) {
    if (MoveFileExW(source.c_str(), target.c_str(), flags | MOVEFILE_WRITE_THROUGH)) return 0;
    const DWORD error = GetLastError();
    if (error != ERROR_SHARING_VIOLATION || milliseconds > kLongestPause) return error;
    Sleep(milliseconds);
  }
}

// Replaces even a file that is open, in one step. It needs NTFS, and Windows 10 of 2017 or later.
bool ReplaceAsPosixDoes(const fs::path& from, const fs::path& to) {
  // FILE_RENAME_INFO, as the newer call reads it.
  struct Request {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[1];
  };
  constexpr auto kFileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceEvenIfOpen = 3;
  const std::wstring name = ExtendedPath(to);
  const auto name_bytes = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  std::vector<std::byte> memory(sizeof(Request) + name_bytes);
  new (memory.data()) Request{kReplaceEvenIfOpen, nullptr, name_bytes, {}};
  std::ranges::copy(std::as_bytes(std::span(name)), memory.begin() + offsetof(Request, name));
  const Entry file = OpenEntry(from, DELETE, Links::kDoNotFollow);
  return file != nullptr && SetFileInformationByHandle(file.get(), kFileRenameInfoEx, memory.data(),
                                                       static_cast<DWORD>(memory.size()));
}

// Elsewhere an open file can only be moved out of the way. Its name there is none that
// RemoveAbandonedFiles knows, so a kill between the two moves loses nothing.
absl::Status ReplaceInTwoSteps(const fs::path& from, const fs::path& to) {
  const fs::path aside = to.parent_path() / (NextTemporaryName() + ".replaced");
  if (const DWORD error = Move(to, aside)) return FileError("replace", error);
  if (const DWORD error = Move(from, to)) {
    Move(aside, to);
    return FileError("replace", error);
  }
  DeleteFileW(ExtendedPath(aside).c_str());
  return absl::OkStatus();
}

}  // namespace

std::wstring ExtendedPath(const fs::path& path) {
  if (path.empty()) return {};
  // This also turns slashes round and resolves "..", which nothing does behind the prefix.
  std::wstring full = TextFrom([&](wchar_t* buffer, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, buffer, nullptr);
  });
  if (full.starts_with(kExtended) || full.starts_with(kDevice)) return full;
  return full.starts_with(LR"(\\)") ? full.replace(0, 2, kExtendedShare)
                                    : full.insert(0, kExtended);
}

std::string ErrorText(DWORD number) {
  std::array<wchar_t, 512> buffer{};
  FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, number, 0,
                 buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
  const std::string text = Utf8Of(buffer.data());
  if (text.empty()) return absl::StrCat("error ", number);
  return std::string(absl::StripSuffix(absl::StripTrailingAsciiWhitespace(text), "."));
}

EntryKind KindAt(const fs::path& path, Links links) {
  const Entry entry = OpenEntry(path, 0, links);
  return entry != nullptr ? KindOf(entry.get()) : EntryKind::kNothing;
}

absl::StatusOr<std::vector<fs::path>> NamesIn(const fs::path& folder) {
  std::wstring pattern = ExtendedPath(folder.empty() ? "." : folder);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW found{};
  const HANDLE first = FindFirstFileW(pattern.c_str(), &found);
  std::vector<fs::path> names;
  if (first == INVALID_HANDLE_VALUE) {
    if (GetLastError() == ERROR_FILE_NOT_FOUND) return names;  // An empty drive.
    return FileError("list");
  }
  const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") names.emplace_back(name);
  } while (FindNextFileW(first, &found));
  if (GetLastError() != ERROR_NO_MORE_FILES) return FileError("list");
  return names;
}

fs::path AbsolutePath(const fs::path& path) { return Unextended(ExtendedPath(path)); }

absl::StatusOr<fs::path> RealPath(const fs::path& path) {
  const Entry entry = OpenEntry(path);
  if (entry == nullptr) return FileError("open");
  std::wstring real = TextFrom([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(entry.get(), buffer, size, 0);
  });
  // Some virtual drives have no such name.
  return real.empty() ? AbsolutePath(path) : Unextended(std::move(real));
}

absl::StatusOr<fs::path> FollowLinks(const fs::path& path) {
  const bool is_link =
      KindAt(path, Links::kDoNotFollow) == EntryKind::kOther && KindAt(path) == EntryKind::kFile;
  return is_link ? RealPath(path) : AbsolutePath(path);
}

std::optional<FileIdentity> IdentityOf(const fs::path& path) {
  return IdentityOfOpen(OpenEntry(path).get());
}

absl::StatusOr<Descriptor> Descriptor::OpenToRead(const fs::path& path) {
  Descriptor file(OpenShared(path, GENERIC_READ, FILE_FLAG_BACKUP_SEMANTICS));
  if (file.handle_ == kClosed) return FileError("open");
  if (KindOf(HandleOf(file.handle_)) != EntryKind::kFile) {
    return InvalidArgument("not a regular file");
  }
  return file;
}

absl::StatusOr<Descriptor> Descriptor::OpenToLock(const fs::path& path) {
  Descriptor file(OpenShared(path, GENERIC_READ, FILE_FLAG_OPEN_REPARSE_POINT));
  if (file.handle_ == kClosed) return FileError("open");
  return file;
}

absl::StatusOr<Descriptor> Descriptor::Create(const fs::path& path, const fs::path& model) {
  const std::wstring name = ExtendedPath(model);
  DWORD bytes = 0;
  GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &bytes);
  std::vector<std::byte> permissions(bytes);
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
  if (bytes > 0 && GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, permissions.data(),
                                    bytes, &bytes)) {
    security.lpSecurityDescriptor = permissions.data();
  }
  Descriptor file(OpenShared(path, GENERIC_WRITE, FILE_ATTRIBUTE_NORMAL, CREATE_NEW, &security));
  if (file.handle_ == kClosed) return CreationError();
  return file;
}

std::optional<Descriptor> Descriptor::CreateNameless(const fs::path& /*model*/) {
  return std::nullopt;
}

absl::Status Descriptor::Link(const fs::path& /*name*/) const {
  return FileError("create", ERROR_NOT_SUPPORTED);
}

Descriptor::~Descriptor() {
  if (handle_ != kClosed) CloseHandle(HandleOf(handle_));
}

absl::StatusOr<int64_t> Descriptor::Size() const {
  LARGE_INTEGER size{};
  if (!GetFileSizeEx(HandleOf(handle_), &size)) return FileError("open");
  return size.QuadPart;
}

absl::StatusOr<int64_t> Descriptor::ReadSome(int64_t offset, int64_t bytes,
                                             void* destination) const {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  if (::ReadFile(HandleOf(handle_), destination,
                 static_cast<DWORD>(std::min(bytes, kMostBytesPerCall)), &count, &position) ||
      GetLastError() == ERROR_HANDLE_EOF) {
    return count;
  }
  return FileError("read");
}

absl::StatusOr<int64_t> Descriptor::AppendSome(std::string_view bytes) const {
  bytes = bytes.substr(0, kMostBytesPerCall);
  DWORD count = 0;
  if (::WriteFile(HandleOf(handle_), bytes.data(), static_cast<DWORD>(bytes.size()), &count,
                  nullptr)) {
    return count;
  }
  return FileError("write");
}

absl::Status Descriptor::Sync() const {
  return FlushFileBuffers(HandleOf(handle_)) ? absl::OkStatus() : FileError("write");
}

// Nobody else can read a locked byte, so this is one that no file reaches.
Descriptor::Lock Descriptor::TryLock() const {
  OVERLAPPED position{};
  position.OffsetHigh = 1 << 30;
  if (LockFileEx(HandleOf(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                 &position)) {
    return Lock::kTaken;
  }
  return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::kHeldByAnother : Lock::kNotSupported;
}

bool Descriptor::IsAt(const fs::path& path) const {
  const std::optional<FileIdentity> own = IdentityOfOpen(HandleOf(handle_));
  const std::optional<FileIdentity> other = IdentityOf(path);
  return own && other && own->device == other->device && own->inode == other->inode;
}

// A file that another program keeps to itself is left for Rename to wait for.
absl::Status CheckMayReplace(const fs::path& file) {
  const Entry entry = OpenEntry(file, FILE_WRITE_DATA);
  if (entry != nullptr || GetLastError() == ERROR_SHARING_VIOLATION) return absl::OkStatus();
  return FileError("replace");
}

absl::Status Rename(const fs::path& from, const fs::path& to, IfExists if_exists) {
  if (if_exists == IfExists::kFail) {
    const DWORD error = Move(from, to);
    return error == 0 ? absl::OkStatus() : CreationError(error);
  }
  const DWORD error = Move(from, to, MOVEFILE_REPLACE_EXISTING);
  if (error == 0) return absl::OkStatus();
  // This is what the call says of a file that is open.
  if (error != ERROR_ACCESS_DENIED || KindAt(to) != EntryKind::kFile) {
    return FileError("replace", error);
  }
  return ReplaceAsPosixDoes(from, to) ? absl::OkStatus() : ReplaceInTwoSteps(from, to);
}

// A deleted file may keep its name until its last reader closes it, so it is renamed first.
absl::Status Unlink(const fs::path& file) {
  if (KindAt(file) == EntryKind::kFolder) return FileError("remove", ERROR_ACCESS_DENIED);
  const fs::path doomed = file.parent_path() / NextTemporaryName();
  if (const DWORD error = Move(file, doomed, MOVEFILE_REPLACE_EXISTING)) {
    return FileError("remove", error);
  }
  const std::wstring name = ExtendedPath(doomed);
  SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);  // A read-only file cannot be deleted.
  DeleteFileW(name.c_str());
  return absl::OkStatus();
}

// Each move is written through.
absl::Status SyncFolderOf(const fs::path& /*file*/) { return absl::OkStatus(); }

absl::Status CreateFolders(const fs::path& folder) {
  std::vector<fs::path> missing;
  for (fs::path above = AbsolutePath(folder);
       above.has_relative_path() && KindAt(above) != EntryKind::kFolder;
       above = above.parent_path()) {
    missing.push_back(above);
  }
  for (; !missing.empty(); missing.pop_back()) {
    const std::wstring name = ExtendedPath(missing.back());
    if (CreateDirectoryW(name.c_str(), nullptr)) continue;
    const DWORD error = GetLastError();
    if (KindAt(missing.back()) != EntryKind::kFolder) return FileError("create its folder", error);
  }
  return absl::OkStatus();
}

std::string NextTemporaryName() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat(kTemporaryPrefix, GetCurrentProcessId(), "-", count++, kTemporarySuffix);
}

}  // namespace skiff::os
