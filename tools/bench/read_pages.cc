// Usage: read_pages DETECTOR RECOGNISER DEVICE PRECISION CALLERS ROUNDS IMAGE...
// Prints, as JSON, how quickly that many threads read the images from their files, and what a page
// asks of the device. The first round is timed by itself, and as many rounds again warm up.
#include <atomic>
#include <chrono>
#include <future>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "skiff/skiff.h"

int main(int argc, char** argv) try {
  if (argc < 8) return 2;
  using skiff::DeviceCounts;
  const skiff::Place device = skiff::Place::Parse(argv[3]);
  const int callers = std::stoi(argv[5]);
  const int rounds = std::stoi(argv[6]);
  const std::span<char*> images(argv + 7, argv + argc);
  const skiff::LoadOptions options{.device = device,
                                   .threads = callers > 1 ? 1 : 0,
                                   .precision = std::string(argv[4]) == "float32"
                                                    ? skiff::Precision::kFloat32
                                                    : skiff::Precision::kAutomatic};
  const skiff::Ocr ocr = skiff::Ocr::Load(argv[1], argv[2], {.load_options = options});

  const auto report = [&](int count) {
    const int64_t pages = count * std::ssize(images);
    const DeviceCounts before = skiff::DeviceCountsOf(device);
    const auto start = std::chrono::steady_clock::now();
    std::atomic<int64_t> next = 0;
    std::vector<std::future<void>> threads(callers);
    for (std::future<void>& thread : threads) {
      thread = std::async(std::launch::async, [&] {
        for (int64_t page; (page = next++) < pages;) ocr.Read(images[page % images.size()]);
      });
    }
    for (std::future<void>& thread : threads) thread.get();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const DeviceCounts after = skiff::DeviceCountsOf(device);
    std::string json = "{\"pages_per_second\": " + std::to_string(pages / time.count());
    const auto add = [&](const std::string& name, int64_t DeviceCounts::* field) {
      json += ", \"" + name + "\": " + std::to_string(1.0 * (after.*field - before.*field) / pages);
    };
    add("launches", &DeviceCounts::launches);
    add("kernels", &DeviceCounts::kernels);
    add("waits", &DeviceCounts::waits);
    add("allocations", &DeviceCounts::allocations);
    add("uploaded_bytes", &DeviceCounts::uploaded_bytes);
    add("downloaded_bytes", &DeviceCounts::downloaded_bytes);
    return json + "}";
  };
  std::cout << "{\"first\": " << report(1);
  report(rounds);
  std::cout << ", \"warm\": " << report(rounds)
            << ", \"held_bytes\": " << skiff::ResourcesHeld().bytes << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
