// The plain options and results of loading, running and saving a model.
#ifndef SKIFF_RECORDS_H_
#define SKIFF_RECORDS_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "skiff/data_type.h"
#include "skiff/place.h"

namespace skiff {

// A tensor as a model declares it. Sizes are hints, and -1 is a size that varies.
struct TensorInfo {
  std::string name;
  DataType dtype = DataType::kFloat32;
  std::vector<int64_t> shape;
  // False if even the number of dimensions is unknown. `shape` is then empty.
  bool has_rank = true;
  // How many levels of LoD the tensor has.
  int lod_level = 0;
};

enum class LogLevel { kInfo, kWarning };

// The least precision in which float32 products may be computed.
enum class Precision {
  kFloat32,
  // A GPU may round their operands to 10 bits of mantissa, which is much faster.
  kTf32,
};

// How a run orders its ops. Both give the same results, to the bit.
enum class Engine {
  // One op at a time, each on all the threads that it can use.
  kSequential,
  // Independent branches of the graph at the same time. It suits wide graphs of small ops.
  kParallel,
};

struct LoadOptions {
  Place device = {};
  // The most threads that one run uses, the caller's among them. 0 means one for each core that
  // the process may use, which is also the upper bound.
  int threads = 0;
  // False runs the program op by op, with nothing fused or rearranged.
  bool optimize = true;
  // The most bytes that one run may hold on each device for its results and temporaries; a run that
  // needs more throws kResourceExhausted. Weights and inputs do not count. 0 means all that the
  // process may use.
  int64_t memory_limit = 0;
  Precision precision = Precision::kFloat32;
  Engine engine = Engine::kSequential;
  // Whether the model may read and write files, through `load_combine` and `save_combine`. If not,
  // a model that would throws kInvalidArgument.
  bool allow_file_access = false;
  // Whether Parameter, WithParameters, Save and gradients are to work. For those, a model keeps its
  // files open, or keeps a copy of the bytes or the graph that it was made from.
  bool keep_source = true;
  // Is told how the model was prepared, on the loading thread and only until loading ends.
  std::function<void(LogLevel level, std::string_view message)> log = nullptr;
};

enum class ModelFormat {
  // PREFIX.pdmodel, which Paddle 2 writes.
  kPdmodel,
  // PREFIX.json, the PIR of Paddle 3.
  kJson,
};

struct SaveOptions {
  // By default, the format that the model was loaded from, and kJson for one that was built.
  std::optional<ModelFormat> format = {};
  // Stores float32 weights as float16. The program widens them again, and computes in float32.
  // A weight with a value that float16 cannot hold stays as it is, with a warning.
  bool fp16 = false;
  // Is given any warnings, on the saving thread.
  std::function<void(LogLevel level, std::string_view message)> log = nullptr;
};

// A value that was saved beside a model's functions.
using Property = std::variant<int64_t, double, std::string, std::vector<int64_t>,
                              std::vector<double>, std::vector<std::string>>;

// The time that one op took in one run.
struct OpTime {
  // The op that ran, with any that were fused into it: "conv2d+batch_norm+relu".
  std::string op;
  // Its place in the model.
  std::string origin;
  // The shapes of its inputs and outputs.
  std::string shapes;
  std::chrono::nanoseconds time{};
  // Where it ran. Copies to and from a GPU are the ops "upload" and "download".
  Place device = {};
};

// A run looks at `stop_token` and `deadline` before each op, and throws kCancelled or
// kDeadlineExceeded.
struct RunOptions {
  std::stop_token stop_token = {};
  std::optional<std::chrono::steady_clock::time_point> deadline = {};
  // If not null, is filled with the time of each op, in the order in which they ran.
  std::vector<OpTime>* profile = nullptr;
  // Where the results are to be, wherever the model runs.
  Place output_device = {};
};

}  // namespace skiff

#endif  // SKIFF_RECORDS_H_
