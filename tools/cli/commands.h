// The subcommands. Each prints its result, and throws on failure.
#ifndef SKIFF_TOOLS_CLI_COMMANDS_H_
#define SKIFF_TOOLS_CLI_COMMANDS_H_

#include <stdexcept>
#include <string>
#include <vector>

#include "skiff/compile_stage.h"
#include "skiff/document.h"
#include "skiff/model.h"
#include "skiff/tasks.h"
#include "tools/cli/default_models.h"
#include "tools/cli/files.h"
#include "tools/cli/hub/cache.h"

namespace skiff::cli {

// A mistake in the command line, as opposed to a failure of what it asked for.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A failure that the command has already explained.
class AlreadyReported : public std::exception {};

struct ModelFlags {
  std::string path;
  // Empty means the one that loading chooses.
  std::string function;
  LoadOptions options = {.keep_source = false};
  // NAME=FILE.npy
  std::vector<std::string> inputs;
  // NAME=0,3,5, once for each level.
  std::vector<std::string> lods;
};

struct RunFlags {
  ModelFlags model;
  std::string output_dir;
};

struct BenchFlags {
  ModelFlags model;
  // NAME=1,3,640,640
  std::vector<std::string> shapes;
  // 0 means as many as fit in a few seconds.
  int runs = 0;
  int warmup = 3;
  bool profile = false;
  bool json = false;
};

struct InspectFlags {
  ModelFlags model;
  bool json = false;
  bool plan = false;
  // The name of a CompileStage, or empty.
  std::string after;
};

struct BindFlags {
  std::string path;
  std::string function;
  std::string language;
  std::string class_name;
  std::string namespace_name;
  // Empty means standard output.
  std::string output;
};

struct ConvertFlags {
  std::string path;
  std::string output;
  SaveOptions options;
};

struct ImageFlags {
  // Files and folders.
  std::vector<std::string> images;
  bool json = false;
  std::string draw;
};

struct OcrFlags {
  ImageFlags batch;
  // Empty means the default one.
  std::string detector;
  std::string recognizer;
  DefaultModels defaults;
  std::optional<DocumentFormat> format;
  // Empty means standard output.
  std::string output;
  // As for PageRanges.
  std::string pages;
  OpenOptions opening;
  DocumentOptions options;
};

struct PullFlags {
  PullRequest request;
  DefaultModels defaults;
};

struct PredictFlags {
  std::string model;
  ImageFlags batch;
  TaskOptions options;
};

// `input_files` are those that have been read already.
void ReadText(const OcrFlags& flags, InputFiles input_files);
void Predict(const PredictFlags& flags, InputFiles input_files);
void Run(const RunFlags& flags, InputFiles input_files);
void Bind(const BindFlags& flags, InputFiles input_files);

void PullModels(const PullFlags& flags);
void Bench(const BenchFlags& flags);
void Convert(const ConvertFlags& flags);
void PrintPlan(const ModelFlags& flags, bool json);
void PrintGraphAfter(ModelFlags flags, CompileStage stage);
void Inspect(const ModelFlags& flags, bool json);
// Lists all ops if `name` is empty.
void Ops(const std::string& name, bool json);
void OpSchema(const std::string& name);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_COMMANDS_H_
