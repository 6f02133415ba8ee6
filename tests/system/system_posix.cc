#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/ptrace.h>
#endif

#include <csignal>

#include "tests/system/system.h"

extern char** environ;

namespace skiff::testing {
namespace {

bool Limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  return setrlimit(resource, &limit) == 0;
}

}  // namespace

int64_t OpenFiles() {
  return std::ranges::distance(std::filesystem::directory_iterator("/dev/fd"));
}

void LimitFileSize(int64_t bytes) {
  std::signal(SIGXFSZ, SIG_IGN);
  Limit(RLIMIT_FSIZE, bytes);
}

bool LimitMemory(int64_t bytes) { return Limit(RLIMIT_AS, bytes); }

bool MakePipe(const std::filesystem::path& path) { return mkfifo(path.c_str(), 0600) == 0; }

#if defined(__linux__)
bool KillAt(int stop, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0 || std::raise(SIGSTOP) != 0) _exit(1);
    work();
    _exit(0);
  }
  int status = 0;
  for (int i = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); ++i) {
    i < stop ? ptrace(PTRACE_SYSCALL, child, nullptr, nullptr) : kill(child, SIGKILL);
  }
  return WIFSIGNALED(status);
}
#else
bool KillAt(int /*stop*/, const std::function<void()>& /*work*/) { return false; }
#endif

int RunProgram(const std::vector<std::filesystem::path>& command, const std::filesystem::path& out,
               const std::filesystem::path& err) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(),
                         [](const auto& word) { return const_cast<char*>(word.c_str()); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace skiff::testing
