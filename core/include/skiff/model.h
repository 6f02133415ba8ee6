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
#include "skiff/records.h"
#include "skiff/tensor.h"
#include "skiff/variable.h"

namespace skiff {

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
  // `path` is a model's folder, its program file (.onnx, .pdmodel, .json or __model__), or that
  // file's name without the extension. The file PREFIX.NAME.pdmodel or .json selects function NAME.
  // Throws kNotFound if there is no model there, kDataLoss if its files are damaged or do not
  // belong together, and kUnimplemented listing every op that Skiff lacks.
  static Model Load(const std::filesystem::path& path, const LoadOptions& options = {});

  // Loads from the contents of the two files, and keeps no reference to either. The model has
  // one function, "forward". An ONNX model needs `weights` only if it has a file of external data.
  static Model FromBytes(std::span<const std::byte> program,
                         std::span<const std::byte> weights = {}, const LoadOptions& options = {});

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
  // The same as a Run for each, in order, but a GPU is waited for only once. No input is symbolic.
  std::vector<Outputs> RunEach(std::span<const Inputs> runs, const RunOptions& options = {}) const;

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
