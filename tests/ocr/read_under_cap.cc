// Usage: read_under_cap DETECTOR RECOGNISER DICTIONARY IMAGE CALLERS MEGABYTES
// Reads an image on several threads at once, with one Ocr. Once the models are loaded, the system
// refuses the process more than that much new memory. It prints the lines and the peak.
#include <sys/resource.h>

#include <atomic>
#include <cstdio>
#include <fstream>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "skiff/skiff.h"

namespace {

int64_t StatusBytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field + ":") {
  }
  int64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 7) return 2;
  const auto ocr =
      skiff::Ocr::Load(argv[1], argv[2], {.dictionary = argv[3], .load_options = {.threads = 2}});
  std::latch is_capped(1);
  std::atomic<size_t> lines = 0;
  std::atomic<bool> has_failed = false;
  std::vector<std::jthread> callers(std::stoi(argv[5]));
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      is_capped.wait();
      try {
        lines += ocr.Read(std::filesystem::path(argv[4])).size();
      } catch (const skiff::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        has_failed = true;
      }
    });
  }
  const int64_t loaded = StatusBytes("VmRSS");
  const rlim_t cap = StatusBytes("VmData") + std::stoll(argv[6]) * 1'000'000;
  const rlimit limit{cap, cap};
  if (setrlimit(RLIMIT_DATA, &limit) != 0) has_failed = true;
  is_capped.count_down();
  callers.clear();
  std::printf("%zu lines, %.0f MB\n", lines.load(),
              static_cast<double>(StatusBytes("VmHWM") - loaded) / 1e6);
  return has_failed ? 1 : 0;
}
