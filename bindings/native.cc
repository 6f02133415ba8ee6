#include "bindings/native.h"

#include <limits>
#include <utility>

#include "skiff/error.h"

// SWIG moves each argument in, so to take it by value costs nothing and needs no second typemap.
// NOLINTBEGIN(performance-unnecessary-value-param)
namespace skiff::bindings {
namespace {

LoadOptions OptionsOf(const std::string& device, int threads, bool optimize) {
  return {.device = Place::Parse(device), .threads = threads, .optimize = optimize};
}

const TensorInfo& Port(const Model& model, int port) {
  const int inputs = InputCount(model);
  return port < inputs ? model.inputs().at(port) : model.outputs().at(port - inputs);
}

}  // namespace

Tensor AllocateTensor(DataType dtype, Ints shape) { return Tensor::Allocate(dtype, shape); }

Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape) {
  return Tensor::FromBytes(dtype, bytes, shape);
}

Tensor LoadTensor(Path path) { return Tensor::Load(path); }
Tensor CloneTensor(const Tensor& tensor) { return tensor.Clone(); }
void SaveTensor(const Tensor& tensor, Path path) { tensor.Save(path); }
void FreeTensor(const Tensor* tensor) { delete tensor; }

DataType TensorDataType(const Tensor& tensor) { return tensor.dtype(); }
Ints TensorShape(const Tensor& tensor) { return {tensor.shape().begin(), tensor.shape().end()}; }
int64_t TensorSize(const Tensor& tensor) { return tensor.size(); }
std::string TensorText(const Tensor& tensor) { return tensor.ToString(); }

ByteView TensorBytes(const Tensor& tensor) {
  Tensor shared = tensor;
  const ByteView bytes = shared.mutable_bytes();
  if (std::ssize(bytes) > std::numeric_limits<int32_t>::max()) {
    throw Error(ErrorCode::kInvalidArgument, "the tensor takes " + std::to_string(bytes.size()) +
                                                 " bytes, but one copy must be under 2 GiB");
  }
  return bytes;
}

NewModel LoadModel(Path path, std::string device, int threads, bool optimize) {
  return std::make_unique<Model>(Model::Load(path, OptionsOf(device, threads, optimize)));
}

NewModel ModelFromBytes(Bytes program, Bytes weights, std::string device, int threads,
                        bool optimize) {
  return std::make_unique<Model>(
      Model::FromBytes(program, weights, OptionsOf(device, threads, optimize)));
}

Tensors RunModel(const Model& model, Strings names, Tensors inputs) {
  Inputs all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (names.empty()) {
      all.Add(std::move(inputs[i]));
    } else {
      all.Add(std::move(names.at(i)), std::move(inputs[i]));
    }
  }
  const Outputs outputs = model.Run(all);
  return {outputs.begin(), outputs.end()};
}

void FreeModel(const Model* model) { delete model; }

int InputCount(const Model& model) { return static_cast<int>(model.inputs().size()); }
int OutputCount(const Model& model) { return static_cast<int>(model.outputs().size()); }
std::string PortName(const Model& model, int port) { return Port(model, port).name; }
DataType PortDataType(const Model& model, int port) { return Port(model, port).dtype; }
Ints PortShape(const Model& model, int port) { return Port(model, port).shape; }

}  // namespace skiff::bindings
// NOLINTEND(performance-unnecessary-value-param)
