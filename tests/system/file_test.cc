#include "core/base/file.h"

#include <cstdlib>

#include "tests/system/system.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;

int64_t FilesIn(const TempDir& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

TEST(StagedFile, ChangesNothingUntilItIsCommitted) {
  const TempDir folder;
  const fs::path path = folder.Write("a", "old");
  for (const bool commit : {false, true}) {
    auto file = os::StagedFile::Create(path);
    ASSERT_TRUE(file.ok() && file->Write("ne").ok() && file->Write("w").ok() && file->Flush().ok());
    EXPECT_EQ(ReadAll(path), "old");
    EXPECT_TRUE(!commit || file->Commit().ok());
  }
  EXPECT_EQ(ReadAll(path), "new");
  EXPECT_EQ(FilesIn(folder), 1);
}

TEST(StagedFile, AKillLeavesNothingPastTheNextWrite) {
  const TempDir folder;
  SKIP_ON_WINDOWS("a child process does not share its parent's memory");
  const auto write_and_die = [&] {
    auto file = os::StagedFile::Create(folder.path() / "a");
    if (file.ok() && file->Write("large").ok() && file->Flush().ok()) std::_Exit(9);
  };
  EXPECT_EXIT(write_and_die(), ::testing::ExitedWithCode(9), "");
  ASSERT_TRUE(os::WriteFile(folder.path() / "b", {"b"}).ok());
  EXPECT_EQ(FilesIn(folder), 1);
}

TEST(StagedFile, OnlyAbandonedTemporariesAreRemoved) {
  const TempDir folder;
  const fs::path abandoned = folder.Write(".skiff-1-0.tmp", "large");
  const auto in_use = os::FileLock::Take(folder.Write(".skiff-1-1.tmp", "large"));
  folder.Write(".skiff-my-notes.tmp", "mine");
  os::RemoveAbandonedFiles(folder.path());
  EXPECT_FALSE(fs::exists(abandoned));
  EXPECT_EQ(FilesIn(folder), 2);
}

TEST(StagedFile, SparesAFileThatAppearsMeanwhileIfToldTo) {
  const TempDir folder;
  auto file = os::StagedFile::Create(folder.path() / "a", os::IfExists::kFail);
  ASSERT_TRUE(file.ok());
  const fs::path path = folder.Write("a", "theirs");
  EXPECT_THAT(file->Commit().message(), HasSubstr("exists"));
  EXPECT_EQ(ReadAll(path), "theirs");
}

TEST(StagedFile, KeepsLinksAndPermissions) {
  SKIP_ON_WINDOWS(kNeedsLinks);
  const TempDir folder;
  const fs::path target = folder.Write("store/a", "old");
  const fs::perms permissions = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(target, permissions);
  fs::create_symlink("store/a", folder.path() / "link");
  ASSERT_TRUE(os::WriteFile(folder.path() / "link", {"new"}).ok());
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link"));
  EXPECT_EQ(ReadAll(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), permissions);
}

TEST(StagedFile, ReplacesOnlyRegularFiles) {
  const TempDir folder;
  EXPECT_THAT(os::WriteFile(folder.path(), {"x"}).message(), HasSubstr("not a regular file"));
  SKIP_ON_WINDOWS(kNeedsPipes);
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_TRUE(MakePipe(pipe));
  EXPECT_THAT(os::WriteFile(pipe, {"x"}).message(), HasSubstr("not a regular file"));
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST(StagedFile, AFailedWriteLeavesTheOldFile) {
  SKIP_ON_WINDOWS(kNeedsLimits);
  const TempDir folder;
  const fs::path path = folder.Write("a", "old");
  const auto write = [&] {
    LimitFileSize(1000);
    const absl::Status status = os::WriteFile(path, {std::string(4000, 'x')});
    std::_Exit(status.message().starts_with("cannot write") ? 0 : 1);
  };
  EXPECT_EXIT(write(), ::testing::ExitedWithCode(0), "");
  EXPECT_EQ(ReadAll(path), "old");
  EXPECT_EQ(FilesIn(folder), 1);
}

std::string ContentsOf(const os::InputFile& file) {
  std::string bytes(file.size(), '?');
  EXPECT_TRUE(file.Read(0, file.size(), bytes.data()).ok());
  return bytes;
}

TEST(InputFile, KeepsItsFileWhenThatIsReplacedOrRemoved) {
  const TempDir folder;
  const fs::path path = folder.Write("a", "first");
  {
    const auto first = os::InputFile::Open(path);
    ASSERT_EQ(os::WriteFile(path, {"second"}), absl::OkStatus());
    const auto second = os::InputFile::Open(path);
    ASSERT_TRUE(first.ok() && second.ok());
    EXPECT_FALSE(first->IsAt(path));
    EXPECT_TRUE(second->IsAt(path));
    ASSERT_EQ(os::RemoveFile(path), absl::OkStatus());
    ASSERT_EQ(os::StagedFile::Create(path, os::IfExists::kFail)->Commit(), absl::OkStatus());
    EXPECT_EQ(ContentsOf(*first), "first");
    EXPECT_EQ(ContentsOf(*second), "second");
  }
  EXPECT_EQ(FilesIn(folder), 1);
}

TEST(FileLock, StopsOtherHoldersAndNoReader) {
  const TempDir folder;
  const fs::path path = folder.Write("a", "text");
  const auto try_lock = [&] { return os::Descriptor::OpenToLock(path)->TryLock(); };
  {
    const auto lock = os::FileLock::Take(path);
    EXPECT_EQ(try_lock(), os::Descriptor::Lock::kHeldByAnother);
    EXPECT_EQ(ContentsOf(*os::InputFile::Open(path)), "text");
  }
  EXPECT_EQ(try_lock(), os::Descriptor::Lock::kTaken);
}

TEST(FileSystem, TakesLongPathsInAnyScript) {
  const TempDir folder;
  const fs::path inner = folder.path() / LongForeignPath();
  const fs::path path = inner / PathFromUtf8("文件.txt");
  ASSERT_EQ(os::CreateFoldersOf(path), absl::OkStatus());
  ASSERT_EQ(os::WriteFile(path, {"text"}), absl::OkStatus());
  EXPECT_EQ(os::KindAt(inner), os::EntryKind::kFolder);
  EXPECT_EQ(os::KindAt(path), os::EntryKind::kFile);
  EXPECT_EQ(ContentsOf(*os::InputFile::Open(inner / ".." / inner.filename() / path.filename())),
            "text");
  EXPECT_EQ(Utf8Of(os::NamesIn(inner)->at(0)), "文件.txt");
  EXPECT_THAT(*os::FilesUnder(folder.path()), ElementsAre(path));
  EXPECT_EQ(os::IdentityOf(*os::RealPath(path)), os::IdentityOf(path));
  EXPECT_EQ(os::RemoveFile(path), absl::OkStatus());
  EXPECT_TRUE(absl::IsNotFound(os::InputFile::Open(path).status()));
}

}  // namespace
}  // namespace skiff::testing
