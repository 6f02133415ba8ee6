// Cuts and corrupts real files. Each must give an error or a result, within a cap on memory.
#include <fstream>
#include <iostream>
#include <random>
#include <set>

#include "tests/support/model_folder.h"

namespace skiff::testing {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMemoryCap = int64_t{2} << 30;

// The sanitizers reserve terabytes of addresses, so under them only each run has a limit.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kCanCapMemory = false;
#else
constexpr bool kCanCapMemory = true;
#endif

std::string Damaged(std::string bytes, bool is_json, std::minstd_rand& random) {
  // Weights are mostly elements, whose values do not matter, so the start is hit more often.
  const size_t reach = random() % 4 == 0 ? std::min<size_t>(bytes.size(), 128) : bytes.size();
  size_t at = random() % reach;
  switch (random() % 8) {
    case 0:
      return bytes.substr(0, at);
    case 1:
      return bytes.erase(at, 1 + random() % 16);
    case 2:
      return bytes.insert(at, bytes.substr(random() % bytes.size(), 1 + random() % 64));
    default:
      break;
  }
  if (!is_json) {
    constexpr char kEdges[] = {0, 1, 0x7F, '\x80', '\xFF'};
    bytes[at] =
        random() % 2 == 0 ? kEdges[random() % std::size(kEdges)] : static_cast<char>(random());
    return bytes;
  }
  // Changing only numbers leaves JSON well formed, so the damage reaches the checks behind it.
  constexpr const char* kNumbers[] = {
      "0", "1", "2", "3", "7", "-1", "65536", "2147483648", "9223372036854775807"};
  at = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
  return bytes.replace(at, 1, kNumbers[random() % std::size(kNumbers)]);
}

void LoadAndRun(const fs::path& folder, const Inputs& inputs) {
  const Model model =
      Model::Load(folder, {.threads = 1, .memory_limit = kCanCapMemory ? 0 : kMemoryCap});
  for (const std::string& function : model.functions()) model.Function(function).Run(inputs);
  if (!model.parameters().empty()) model.Parameter(model.parameters()[0].name);
}

// Damages each file of `folder` in turn, and returns whether all went as it should.
bool Survives(const fs::path& folder, int rounds, const std::function<void()>& use) {
  if (kCanCapMemory && !LimitMemory(kMemoryCap)) return false;
  use();
  std::minstd_rand random;
  int results = 0;
  int errors = 0;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string whole = ReadAll(file);
    for (int round = 0; round < rounds; ++round) {
      fs::remove(file);  // Some file systems wait for the disk when a file is overwritten.
      std::ofstream(file, std::ios::binary) << Damaged(whole, file.extension() == ".json", random);
      try {
        use();
        ++results;
      } catch (const Error& error) {
        ++errors;
        if (error.code() != ErrorCode::kInternal) continue;
        std::cerr << file << ", round " << round << ": " << error.what() << '\n';
        return false;
      }
    }
    std::ofstream(file, std::ios::binary) << whole;
  }
  std::cerr << results << " results and " << errors << " errors\n";
  return results > 0 && errors > 0;
}

// `use` gets a copy of `files`, in a process of its own.
void ExpectToSurvive(const std::vector<fs::path>& files, int rounds,
                     const std::function<void(const fs::path& folder)>& use) {
  const auto survives = [&] {
    const TempDir folder;
    for (const fs::path& file : files) folder.Write(file.filename(), ReadAll(file));
    return Survives(folder.path(), rounds, [&] { use(folder.path()); });
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(survives() ? 0 : 1), ::testing::ExitedWithCode(0), "") << files[0];
}

void ExpectModelToSurvive(const fs::path& folder, int rounds, const Tensor& input) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    for (const char* extension : {".pdmodel", ".json", ".pdiparams", ".meta"}) {
      if (file.extension() == extension) files.push_back(file);
    }
  }
  ExpectToSurvive(files, rounds, [&](const fs::path& copy) { LoadAndRun(copy, {input}); });
}

TEST(Damage, ToAPdmodel) {
  ExpectModelToSurvive(SourcePath("tools/demo/pdmodel"), 1500, Random({2, 1, 8, 8}));
}

TEST(Damage, ToJson) {
  ExpectModelToSurvive(SourcePath("tools/demo/pir"), 1000, Random({2, 1, 8, 8}));
}

TEST(Damage, ToSeveralFunctions) {
  ExpectModelToSurvive(SourcePath(kTaggerFiles), 200, Random({2, 4}));
}

TEST(Damage, ToAnArray) {
  ExpectToSurvive({TaggerArray("x")}, 3000,
                  [](const fs::path& folder) { Tensor::Load(folder / "x.npy"); });
}

TEST(Damage, ToTrainedModels) {
  if (!ZooPath("")) GTEST_SKIP() << "SKIFF_MODEL_ZOO is not set";
  ExpectModelToSurvive(*ZooPath("trained/mtcnn_pnet"), 200, Random({1, 3, 24, 24}));
  ExpectModelToSurvive(*ZooPath("trained/ppocr_v2.0_cls"), 40, Random({1, 3, 48, 192}));
  ExpectModelToSurvive(*ZooPath("trained/pplcnet_x0_25_textline_ori"), 40, Random({1, 3, 80, 160}));
}

}  // namespace
}  // namespace skiff::testing
