#ifndef SKIFF_MODEL_H_
#define SKIFF_MODEL_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "skiff/export.h"
#include "skiff/place.h"
#include "skiff/tensor.h"
#include "skiff/variable.h"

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

// The inputs of one run: all by position, or all by name.
class Inputs {
 public:
  Inputs() = default;
  Inputs(std::initializer_list<Tensor> tensors) {
    for (const Tensor& tensor : tensors) Add(tensor);
  }
  Inputs(std::initializer_list<std::pair<std::string, Tensor>> tensors) : entries_(tensors) {}

  Inputs& Add(Tensor tensor) { return Add("", std::move(tensor)); }
  Inputs& Add(std::string name, Tensor tensor) {
    entries_.emplace_back(std::move(name), std::move(tensor));
    return *this;
  }

 private:
  friend class Model;

  std::vector<std::pair<std::string, Tensor>> entries_;
};

// The results of one run, in the order of Model::outputs().
class SKIFF_API Outputs {
 public:
  size_t size() const { return tensors_.size(); }
  auto begin() const { return tensors_.begin(); }
  auto end() const { return tensors_.end(); }

  // These throw kNotFound, listing the outputs that there are.
  const Tensor& operator[](size_t position) const&;
  const Tensor& operator[](std::string_view name) const&;
  Tensor operator[](size_t position) const&& { return (*this)[position]; }
  Tensor operator[](std::string_view name) const&& { return (*this)[name]; }
  const std::string& name(size_t position) const;

 private:
  friend class Model;
  Outputs() = default;

  std::shared_ptr<const std::vector<TensorInfo>> infos_;
  std::vector<Tensor> tensors_;
};

// A loaded model: its weights and its functions, of which it runs one. Copies are cheap and share
// them all. Any number of threads may use it at once.
class SKIFF_API Model {
 public:
  // `path` is a model's folder, its program file (.pdmodel, .json or __model__), or that file's
  // name without the extension. The file PREFIX.NAME.pdmodel or .json selects function NAME. Throws
  // kNotFound if there is no model there, kDataLoss if its files are damaged or do not belong
  // together, and kUnimplemented listing every op that Skiff lacks.
  static Model Load(const std::filesystem::path& path, const LoadOptions& options = {});

  // Loads from the contents of the two files, and keeps no reference to either. The model has
  // one function, "forward".
  static Model FromBytes(std::span<const std::byte> program, std::span<const std::byte> weights,
                         const LoadOptions& options = {});

  // The same, reading each stream to its end. Throws kFileAccess if one fails.
  static Model FromStreams(std::istream& program, std::istream& weights,
                           const LoadOptions& options = {});

  // There are no moves, so that no Model is ever without a model.
  Model(const Model&) = default;
  Model& operator=(const Model&) = default;

  // Sorted. Most models have only "forward".
  const std::vector<std::string>& functions() const;
  // The one that this object runs and describes. After loading it is "forward", or else the first.
  const std::string& function() const;
  // The same model, running another of its functions. Throws kNotFound, listing those there are.
  Model Function(std::string_view name) const;

  const std::vector<TensorInfo>& inputs() const;
  const std::vector<TensorInfo>& outputs() const;

  // `inputs` are never written. The results are the caller's: later runs leave them intact.
  // A wrong name, dtype, rank or size throws kInvalidArgument.
  //
  // If any input is symbolic, the call is recorded in its GraphBuilder, and `options` are unused.
  Outputs Run(const Inputs& inputs, const RunOptions& options = {}) const;

  const std::map<std::string, Property>& properties() const;
  const std::map<std::string, Vocabulary>& vocabularies() const;
  // The weights of all functions, sorted by name. A model that was built has none.
  const std::vector<TensorInfo>& parameters() const;
  // A copy of a weight, as it was stored. Throws kNotFound if there is none of that name, and
  // kDataLoss if its file has been written to since loading.
  Tensor Parameter(std::string_view name) const;

  // The same model with copies of these tensors as its weights of those names. It is prepared anew,
  // which takes about as long as loading. Throws kNotFound for a name that is no weight's, and
  // kInvalidArgument for another dtype or shape.
  //
  // If any tensor is symbolic, the result can only be run, which adds its ops to that graph.
  Model WithParameters(const std::map<std::string, Tensor>& parameters) const;

  // Writes all functions, weights and properties as Paddle does, to files named after `prefix`, and
  // makes any folders that are missing. Throws kUnimplemented, listing every op that the format
  // cannot express, and kInvalidArgument rather than change a file that is no model's, or one that
  // this model was loaded from, unless to store WithParameters' weights. It does all or nothing.
  void Save(const std::filesystem::path& prefix, const SaveOptions& options = {}) const;

  // A model keeps the working memory of its largest run, for each run that has been under way at
  // once. This gives back all that is not in use; later runs allocate it again.
  void ReleaseIdleMemory() const;

 private:
  friend struct ModelAccess;
  struct Impl;

  explicit Model(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace skiff

#endif  // SKIFF_MODEL_H_
