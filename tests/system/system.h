// What tests need of the operating system. It uses nothing of Skiff's.
#ifndef SKIFF_TESTS_SYSTEM_SYSTEM_H_
#define SKIFF_TESTS_SYSTEM_SYSTEM_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#if defined(_WIN32)
#define SKIP_ON_WINDOWS(reason) GTEST_SKIP() << (reason)
#else
#define SKIP_ON_WINDOWS(reason) static_cast<void>(reason)
#endif

namespace skiff::testing {

// A part of what the system says of a missing file.
#if defined(_WIN32)
inline const std::string kNoSuchFile =
    std::system_category().message(/*ERROR_FILE_NOT_FOUND*/ 2).substr(0, 12);
#else
inline const std::string kNoSuchFile = "No such file";
#endif

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline constexpr const char* kNeedsLinks = "only a privileged user can make symbolic links";
inline constexpr const char* kNeedsLimits = "a process cannot limit the size of its files";
inline constexpr const char* kNeedsPipes = "a folder cannot hold a pipe";

// A new folder, which is removed with its contents.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // Writes a file, with any folders above it, and returns its path.
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

std::string ReadAll(const std::filesystem::path& path);

// A relative path of over 260 characters, in several scripts.
std::filesystem::path LongForeignPath();

// The files that this process has open.
int64_t OpenFiles();

// From here on, a write past this size fails as it does on a full disk.
void LimitFileSize(int64_t bytes);
// From here on, allocations fail past this much in all.
bool LimitMemory(int64_t bytes);

bool MakePipe(const std::filesystem::path& path);

// Runs `work` in a child process, and kills that at its `stop`th entry to or return from a system
// call. Returns whether it got so far, which it never does on a system that cannot do this.
bool KillAt(int stop, const std::function<void()>& work);

// Runs a program with its output in two existing files. Returns its status, or -1 if it had none.
int RunProgram(const std::vector<std::filesystem::path>& command, const std::filesystem::path& out,
               const std::filesystem::path& err);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SYSTEM_SYSTEM_H_
