#include "core/base/file.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "tests/support/testing.h"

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
  const auto write_and_die = [&] {
    auto file = os::StagedFile::Create(folder.path() / "a");
    if (file.ok() && file->Write("large").ok() && file->Flush().ok()) std::raise(SIGKILL);
  };
  EXPECT_EXIT(write_and_die(), ::testing::KilledBySignal(SIGKILL), "");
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
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THAT(os::WriteFile(pipe, {"x"}).message(), HasSubstr("not a regular file"));
  EXPECT_THAT(os::WriteFile(folder.path(), {"x"}).message(), HasSubstr("not a regular file"));
  EXPECT_TRUE(fs::is_fifo(pipe));
}

// A limit on the size of files fails a write as a full disk does.
TEST(StagedFile, AFailedWriteLeavesTheOldFile) {
  const TempDir folder;
  const fs::path path = folder.Write("a.npy", "old");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{.rlim_cur = 1000, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const auto failed =
      Fails([&] { Random({1000}).Save(path); }, ErrorCode::kFileAccess, {"a.npy", "cannot write"});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failed);
  EXPECT_EQ(ReadAll(path), "old");
  EXPECT_EQ(FilesIn(folder), 1);
}

}  // namespace
}  // namespace skiff::testing
