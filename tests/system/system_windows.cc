#include <windows.h>

#include "tests/system/system.h"

namespace skiff::testing {
namespace {

// One argument, as the C runtime reads it from a command line.
std::wstring InQuotes(std::wstring_view word) {
  std::wstring quoted = L"\"";
  size_t backslashes = 0;
  for (const wchar_t character : word) {
    if (character == '"') quoted.append(backslashes + 1, L'\\');
    backslashes = character == '\\' ? backslashes + 1 : 0;
    quoted += character;
  }
  return quoted.append(backslashes, L'\\') + L"\" ";
}

HANDLE OpenForChild(const std::filesystem::path& file) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, OPEN_EXISTING, 0,
                     nullptr);
}

}  // namespace

// Handles are small multiples of four. Wine cannot count them.
int64_t OpenFiles() {
  int64_t files = 0;
  for (uintptr_t handle = 4; handle < 1 << 14; handle += 4) {
    if (GetFileType(reinterpret_cast<HANDLE>(handle)) == FILE_TYPE_DISK) ++files;
  }
  return files;
}

void LimitFileSize(int64_t /*bytes*/) { FAIL() << kNeedsLimits; }

bool LimitMemory(int64_t bytes) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = bytes;
  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
         AssignProcessToJobObject(job, GetCurrentProcess());
}

bool MakePipe(const std::filesystem::path& /*path*/) { return false; }

bool KillAt(int /*stop*/, const std::function<void()>& /*work*/) { return false; }

int RunProgram(const std::vector<std::filesystem::path>& command, const std::filesystem::path& out,
               const std::filesystem::path& err) {
  std::wstring line;
  for (const std::filesystem::path& word : command) line += InQuotes(word.native());
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdOutput = OpenForChild(out);
  start.hStdError = OpenForChild(err);
  PROCESS_INFORMATION child{};
  auto status = static_cast<DWORD>(-1);
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                     &child)) {
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
  }
  CloseHandle(start.hStdOutput);
  CloseHandle(start.hStdError);
  return static_cast<int>(status);
}

}  // namespace skiff::testing
