#include "core/base/file.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"

namespace skiff::os {
namespace {

namespace fs = std::filesystem;

// The system would cut the path short there.
absl::Status CheckHasNoNull(const fs::path& path) {
  if (std::ranges::count(path.native(), 0) == 0) return absl::OkStatus();
  return InvalidArgument("the path holds a null character");
}

bool IsTemporaryName(std::string_view name) {
  return absl::ConsumePrefix(&name, kTemporaryPrefix) &&
         absl::ConsumeSuffix(&name, kTemporarySuffix) && std::ranges::count(name, '-') == 1 &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isdigit(c) || c == '-'; });
}

// Whether the caller now holds the file that is at `path`, as far as its file system has locks.
bool Hold(const Descriptor& file, const fs::path& path) {
  return file.TryLock() != Descriptor::Lock::kHeldByAnother && file.IsAt(path);
}

// A locked file beside `destination`, and its path.
absl::StatusOr<std::pair<Descriptor, fs::path>> CreateTemporary(const fs::path& destination) {
  const fs::path folder = destination.parent_path();
  // Not for each of many files, which would take quadratic time.
  thread_local size_t last_folder = 0;
  if (const size_t hash = hash_value(folder); std::exchange(last_folder, hash) != hash) {
    RemoveAbandonedFiles(folder);
  }
  for (;;) {
    fs::path name = folder / NextTemporaryName();
    absl::StatusOr<Descriptor> file = Descriptor::Create(name, destination);
    if (absl::IsAlreadyExists(file.status())) continue;
    SKIFF_RETURN_IF_ERROR(file.status());
    // Until it is locked, another process may take it for abandoned.
    if (Hold(*file, name)) return std::pair(*std::move(file), std::move(name));
  }
}

absl::Status ExplainExisting(absl::Status status) {
  if (!absl::IsAlreadyExists(status)) return status;
  return absl::AlreadyExistsError("the file exists, and overwriting it was not allowed");
}

}  // namespace

absl::StatusOr<InputFile> InputFile::Open(const fs::path& path) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  SKIFF_ASSIGN_OR_RETURN(Descriptor file, Descriptor::OpenToRead(path));
  SKIFF_ASSIGN_OR_RETURN(const int64_t size, file.Size());
  return InputFile(std::move(file), size);
}

absl::Status InputFile::Read(int64_t offset, int64_t bytes, void* destination) const {
  for (int64_t done = 0; done < bytes;) {
    SKIFF_ASSIGN_OR_RETURN(
        const int64_t count,
        descriptor_.ReadSome(offset + done, bytes - done, static_cast<char*>(destination) + done));
    if (count == 0) return DataLoss("the file shrank while it was being read");
    done += count;
  }
  return absl::OkStatus();
}

absl::StatusOr<StagedFile> StagedFile::Create(const fs::path& destination, IfExists if_exists) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(destination));
  if (destination.empty()) return InvalidArgument("the path is empty");
  if (const EntryKind kind = KindAt(destination); kind == EntryKind::kFile) {
    if (if_exists == IfExists::kFail) return ExplainExisting(absl::AlreadyExistsError(""));
    SKIFF_RETURN_IF_ERROR(CheckMayReplace(destination));
  } else if (kind != EntryKind::kNothing) {
    return absl::PermissionDeniedError("cannot replace: not a regular file");
  }
  SKIFF_ASSIGN_OR_RETURN(fs::path followed, FollowLinks(destination));
  if (std::optional<Descriptor> file = Descriptor::CreateNameless(followed)) {
    file->TryLock();
    return StagedFile(std::move(followed), if_exists, *std::move(file), {});
  }
  SKIFF_ASSIGN_OR_RETURN(auto temporary, CreateTemporary(followed));
  return StagedFile(std::move(followed), if_exists, std::move(temporary.first),
                    std::move(temporary.second));
}

StagedFile::StagedFile(fs::path destination, IfExists if_exists, Descriptor descriptor,
                       fs::path temporary)
    : destination_(std::move(destination)),
      if_exists_(if_exists),
      descriptor_(std::move(descriptor)),
      temporary_(std::move(temporary)) {}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      if_exists_(other.if_exists_),
      descriptor_(std::move(other.descriptor_)),
      temporary_(std::exchange(other.temporary_, {})),
      is_flushed_(other.is_flushed_),
      status_(std::move(other.status_)) {}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) Unlink(temporary_).IgnoreError();
}

absl::Status StagedFile::Write(std::string_view bytes) {
  while (status_.ok() && !bytes.empty()) {
    const absl::StatusOr<int64_t> written = descriptor_.AppendSome(bytes);
    status_ = written.status();
    bytes.remove_prefix(written.value_or(0));
  }
  return status_;
}

absl::Status StagedFile::Flush() {
  if (status_.ok() && !std::exchange(is_flushed_, true)) status_ = descriptor_.Sync();
  return status_;
}

absl::Status StagedFile::Commit() {
  SKIFF_RETURN_IF_ERROR(Flush());
  if (temporary_.empty() && descriptor_.Link(destination_).ok()) return SyncFolderOf(destination_);
  // Only a file that has a name can replace another.
  while (temporary_.empty()) {
    fs::path name = destination_.parent_path() / NextTemporaryName();
    const absl::Status linked = descriptor_.Link(name);
    if (absl::IsAlreadyExists(linked)) continue;
    SKIFF_RETURN_IF_ERROR(linked);
    temporary_ = std::move(name);
  }
  SKIFF_RETURN_IF_ERROR(ExplainExisting(Rename(temporary_, destination_, if_exists_)));
  temporary_.clear();
  return SyncFolderOf(destination_);
}

absl::Status StagedFile::CommitAs(std::string_view name) {
  destination_.replace_filename(PathFromUtf8(name));
  if_exists_ = IfExists::kFail;
  return Commit();
}

absl::StatusOr<FileLock> FileLock::Take(const fs::path& path) {
  using std::chrono::steady_clock;
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  const auto deadline = steady_clock::now() + std::chrono::seconds(30);
  for (; steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    SKIFF_ASSIGN_OR_RETURN(Descriptor file, Descriptor::OpenToLock(path));
    // The last holder may have removed or replaced the file since it was opened.
    if (Hold(file, path)) return FileLock(std::move(file));
  }
  return absl::PermissionDeniedError("another writer holds it");
}

void RemoveAbandonedFiles(const fs::path& folder) {
  for (const fs::path& name : NamesIn(folder).value_or(std::vector<fs::path>())) {
    if (name.extension() != kTemporarySuffix || !IsTemporaryName(Utf8Of(name))) continue;
    const fs::path path = folder / name;
    const absl::StatusOr<Descriptor> file = Descriptor::OpenToLock(path);
    if (file.ok() && file->TryLock() == Descriptor::Lock::kTaken && file->IsAt(path)) {
      Unlink(path).IgnoreError();
    }
  }
}

absl::Status RenameFile(const fs::path& from, const fs::path& to) {
  SKIFF_RETURN_IF_ERROR(Rename(from, to, IfExists::kReplace));
  return SyncFolderOf(to);
}

absl::Status RemoveFile(const fs::path& path) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(path));
  const absl::Status status = Unlink(path);
  if (status.ok()) return SyncFolderOf(path);
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::Status WriteFile(const fs::path& path, std::initializer_list<std::string_view> parts) {
  SKIFF_ASSIGN_OR_RETURN(StagedFile file, StagedFile::Create(path));
  for (const std::string_view part : parts) SKIFF_RETURN_IF_ERROR(file.Write(part));
  return file.Commit();
}

absl::Status CreateFoldersOf(const fs::path& file) {
  SKIFF_RETURN_IF_ERROR(CheckHasNoNull(file));
  return file.has_parent_path() ? CreateFolders(file.parent_path()) : absl::OkStatus();
}

absl::StatusOr<std::vector<fs::path>> FilesUnder(const fs::path& folder) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<fs::path> names, NamesIn(folder));
  std::vector<fs::path> files;
  for (const fs::path& name : names) {
    if (KindAt(folder / name, Links::kDoNotFollow) != EntryKind::kFolder) {
      files.push_back(folder / name);
      continue;
    }
    SKIFF_ASSIGN_OR_RETURN(const std::vector<fs::path> inner, FilesUnder(folder / name));
    files.insert(files.end(), inner.begin(), inner.end());
  }
  return files;
}

}  // namespace skiff::os
