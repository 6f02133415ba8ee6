#include "bindings/native.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "skiff/call.h"
#include "skiff/error.h"
#include "skiff/version.h"

// SWIG moves each argument in, so to take it by value costs nothing and needs no second typemap.
// NOLINTBEGIN(performance-unnecessary-value-param)
namespace skiff::bindings {
namespace {

LoadOptions OptionsOf(const std::string& device, int threads, bool optimize, int64_t memory_limit,
                      int precision, Monitor* monitor) {
  LoadOptions options{Place::Parse(device), threads, optimize, memory_limit,
                      static_cast<Precision>(precision)};
  if (monitor == nullptr) return options;
  options.log = [monitor](LogLevel level, std::string_view message) {
    monitor->texts.emplace_back(message);
    monitor->numbers.push_back(static_cast<int64_t>(level));
  };
  return options;
}

std::chrono::steady_clock::time_point DeadlineAfter(std::chrono::nanoseconds timeout) {
  const auto now = std::chrono::steady_clock::now();
  return now + std::min(timeout, std::chrono::steady_clock::time_point::max() - now);
}

const TensorInfo& Port(const Model& model, int port) {
  const int inputs = InputCount(model);
  return port < inputs ? model.inputs().at(port) : model.outputs().at(port - inputs);
}

// Hands out the members of one of CallOpByName's lists, in order.
template <class T>
class Queue {
 public:
  explicit Queue(const std::vector<T>& members) : members_(members) {}

  OpArgument Take(int64_t count) {
    if (count < 0) return ArgumentOf(members_.at(next_++));
    std::vector<T> list;
    while (std::ssize(list) < count) list.push_back(members_.at(next_++));
    return ArgumentOf(list);
  }

 private:
  static OpArgument ArgumentOf(const auto& value) { return value; }
  static OpArgument ArgumentOf(const Scalar& number) {
    return number.is_integer() ? OpArgument(number.integer()) : OpArgument(number.real());
  }
  static OpArgument ArgumentOf(const Scalars& numbers) {
    Ints ints;
    Floats reals;
    for (const Scalar number : numbers) {
      if (number.is_integer()) ints.push_back(number.integer());
      reals.push_back(number.real());
    }
    return ints.size() == reals.size() ? OpArgument(ints) : OpArgument(reals);
  }

  const std::vector<T>& members_;
  size_t next_ = 0;
};

}  // namespace

std::string LibraryVersion() { return std::string(Version()); }
std::string InstructionSet() { return std::string(CpuInstructionSet()); }

Tensor AllocateTensor(DataType dtype, Ints shape) { return Tensor::Allocate(dtype, shape); }

Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape) {
  return Tensor::FromBytes(dtype, bytes, shape);
}

Tensor WrapTensor(DataType dtype, PinnedBytes memory, bool read_only, Ints shape) {
  return read_only ? Tensor::WrapBytes(dtype, Bytes(memory.bytes), shape)
                   : Tensor::WrapBytes(dtype, memory.bytes, shape);
}

Tensor LoadTensor(Path path) { return Tensor::Load(path); }
Tensor CloneTensor(const Tensor& tensor) { return tensor.Clone(); }
Tensor CopyTensorTo(const Tensor& tensor, std::string device) {
  return tensor.CopyTo(Place::Parse(device));
}
Tensor ShareTensor(const Tensor& tensor) { return tensor; }
void SaveTensor(const Tensor& tensor, Path path) { tensor.Save(path); }
void FreeTensor(const Tensor* tensor) { delete tensor; }

Tensor RaggedTensor(const Tensor& tensor, Ints counts, Ints offsets) {
  Lod lod(counts.size());
  for (size_t level = 0, next = 0; level < lod.size(); ++level) {
    while (std::ssize(lod[level]) < counts[level]) lod[level].push_back(offsets.at(next++));
  }
  return tensor.Clone().WithLod(std::move(lod));
}

bool TensorIsSymbolic(const Tensor& tensor) { return tensor.is_symbolic(); }
bool TensorIsReadOnly(const Tensor& tensor) { return tensor.is_read_only(); }
DataType TensorDataType(const Tensor& tensor) { return tensor.dtype(); }
Ints TensorShape(const Tensor& tensor) { return {tensor.shape().begin(), tensor.shape().end()}; }
int TensorLodLevel(const Tensor& tensor) { return static_cast<int>(tensor.lod().size()); }
Ints TensorOffsets(const Tensor& tensor, int level) { return tensor.lod().at(level); }
int64_t TensorSize(const Tensor& tensor) { return tensor.size(); }
std::string TensorDevice(const Tensor& tensor) { return tensor.device().ToString(); }
std::string TensorText(const Tensor& tensor) { return tensor.ToString(); }

ByteView TensorBytes(const Tensor& tensor) {
  const Bytes bytes = tensor.bytes();
  if (std::ssize(bytes) > std::numeric_limits<int32_t>::max()) {
    throw Error(ErrorCode::kInvalidArgument,
                "the tensor takes " + std::to_string(bytes.size()) +
                    " bytes, but an array or view must be under 2 GiB");
  }
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

NewModel LoadModel(Path path, std::string device, int threads, bool optimize, int64_t memory_limit,
                   int precision, OptionalMonitor monitor) {
  return std::make_unique<Model>(
      Model::Load(path, OptionsOf(device, threads, optimize, memory_limit, precision, monitor)));
}

NewModel ModelFromBytes(Bytes program, Bytes weights, std::string device, int threads,
                        bool optimize, int64_t memory_limit, int precision,
                        OptionalMonitor monitor) {
  return std::make_unique<Model>(Model::FromBytes(
      program, weights, OptionsOf(device, threads, optimize, memory_limit, precision, monitor)));
}

NewModel BuildModel(const GraphBuilder& graph, Strings names, Tensors outputs, std::string device,
                    int threads, bool optimize, int64_t memory_limit, int precision,
                    OptionalMonitor monitor) {
  std::vector<std::pair<std::string, Tensor>> named;
  named.reserve(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) named.emplace_back(names.at(i), outputs[i]);
  return std::make_unique<Model>(
      graph.Build(named, OptionsOf(device, threads, optimize, memory_limit, precision, monitor)));
}

Tensors RunModel(const Model& model, Strings names, Tensors inputs, int64_t timeout_nanoseconds,
                 bool profile, std::string output_device, OptionalMonitor monitor) {
  Inputs all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    all.Add(names.empty() ? "" : std::move(names.at(i)), std::move(inputs[i]));
  }
  RunOptions options{.output_device = Place::Parse(output_device)};
  std::vector<OpTime> times;
  if (timeout_nanoseconds >= 0) {
    options.deadline = DeadlineAfter(std::chrono::nanoseconds(timeout_nanoseconds));
  }
  if (monitor != nullptr) {
    options.stop_token = monitor->stop.get_token();
    if (profile) options.profile = &times;
  }
  const Outputs outputs = model.Run(all, options);
  if (monitor != nullptr) {
    for (const OpTime& time : times) {
      monitor->texts.insert(monitor->texts.end(),
                            {time.op, time.origin, time.shapes, time.device.ToString()});
      monitor->numbers.push_back(time.time.count());
    }
  }
  return {outputs.begin(), outputs.end()};
}

void ReleaseIdleMemory(const Model& model) { model.ReleaseIdleMemory(); }
void FreeModel(const Model* model) { delete model; }

int InputCount(const Model& model) { return static_cast<int>(model.inputs().size()); }
int OutputCount(const Model& model) { return static_cast<int>(model.outputs().size()); }
std::string PortName(const Model& model, int port) { return Port(model, port).name; }
DataType PortDataType(const Model& model, int port) { return Port(model, port).dtype; }
Ints PortShape(const Model& model, int port) { return Port(model, port).shape; }
bool PortHasRank(const Model& model, int port) { return Port(model, port).has_rank; }
int PortLodLevel(const Model& model, int port) { return Port(model, port).lod_level; }

NewGraphBuilder MakeGraphBuilder() { return std::make_unique<GraphBuilder>(); }

Tensor AddGraphInput(const GraphBuilder& graph, std::string name, DataType dtype, Ints shape) {
  return GraphBuilder(graph).Input(name, dtype, shape);  // Copies share one graph.
}

void FreeGraphBuilder(const GraphBuilder* graph) { delete graph; }

NewMonitor MakeMonitor() { return std::make_unique<Monitor>(); }
void RequestStop(const Monitor& monitor) { std::stop_source(monitor.stop).request_stop(); }
Strings MonitorTexts(const Monitor& monitor) { return monitor.texts; }
Ints MonitorNumbers(const Monitor& monitor) { return monitor.numbers; }
void FreeMonitor(const Monitor* monitor) { delete monitor; }

Tensors CallOpByName(std::string op, Strings names, Ints layout, Tensors tensors, Scalars numbers,
                     Strings texts) {
  Queue next_tensors(tensors);
  Queue next_numbers(numbers);
  Queue next_texts(texts);
  OpArguments arguments;
  for (size_t i = 0; i < names.size(); ++i) {
    const int64_t list = layout.at(2 * i);
    const int64_t count = layout.at(2 * i + 1);
    arguments[names[i]] = list == 0   ? next_tensors.Take(count)
                          : list == 1 ? next_numbers.Take(count)
                                      : next_texts.Take(count);
  }
  return CallOp(op, arguments);
}

}  // namespace skiff::bindings
// NOLINTEND(performance-unnecessary-value-param)
