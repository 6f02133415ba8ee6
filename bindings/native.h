// All that Java and C# can call, apart from the ops. SWIG reads this header and none of the core's,
// and makes each function a static method of the internal class `Native`.
#ifndef SKIFF_BINDINGS_NATIVE_H_
#define SKIFF_BINDINGS_NATIVE_H_

#include "bindings/types.h"

namespace skiff::bindings {

std::string LibraryVersion();
std::string InstructionSet();

Tensor AllocateTensor(DataType dtype, Ints shape);
Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape);
// No result and no graph keeps a reference to the tensor's memory.
Tensor WrapTensor(DataType dtype, PinnedBytes memory, bool read_only, Ints shape);
Tensor LoadTensor(Path path);
Tensor CloneTensor(const Tensor& tensor);
Tensor CopyTensorTo(const Tensor& tensor, std::string device);
// Another reference to the same elements.
Tensor ShareTensor(const Tensor& tensor);
// A copy with LoD. `offsets` holds each level's in turn, and `counts` how many each has.
Tensor RaggedTensor(const Tensor& tensor, Ints counts, Ints offsets);
void SaveTensor(const Tensor& tensor, Path path);
void FreeTensor(const Tensor* tensor);

bool TensorIsSymbolic(const Tensor& tensor);
bool TensorIsReadOnly(const Tensor& tensor);
DataType TensorDataType(const Tensor& tensor);
Ints TensorShape(const Tensor& tensor);
int TensorLodLevel(const Tensor& tensor);
Ints TensorOffsets(const Tensor& tensor, int level);
int64_t TensorSize(const Tensor& tensor);
std::string TensorDevice(const Tensor& tensor);
std::string TensorText(const Tensor& tensor);
// Valid only while the caller holds `tensor`, and not to be written if that is read-only. Throws if
// it is more than a buffer can span.
ByteView TensorBytes(const Tensor& tensor);

// The last six parameters of these are LoadOptions. Log messages go to the monitor.
NewModel LoadModel(Path path, std::string device, int threads, bool optimize, int64_t memory_limit,
                   int precision, OptionalMonitor monitor);
NewModel ModelFromBytes(Bytes program, Bytes weights, std::string device, int threads,
                        bool optimize, int64_t memory_limit, int precision,
                        OptionalMonitor monitor);
NewModel BuildModel(const GraphBuilder& graph, Strings names, Tensors outputs, std::string device,
                    int threads, bool optimize, int64_t memory_limit, int precision,
                    OptionalMonitor monitor);

// `names` has one entry for each of `inputs`, or none to give them by position. A negative timeout
// is none. The monitor can stop the run, and gets its profile if `profile` is set.
Tensors RunModel(const Model& model, Strings names, Tensors inputs, int64_t timeout_nanoseconds,
                 bool profile, std::string output_device, OptionalMonitor monitor);
void ReleaseIdleMemory(const Model& model);
void FreeModel(const Model* model);

// A model's ports are its inputs, and then its outputs.
int InputCount(const Model& model);
int OutputCount(const Model& model);
std::string PortName(const Model& model, int port);
DataType PortDataType(const Model& model, int port);
Ints PortShape(const Model& model, int port);
bool PortHasRank(const Model& model, int port);
int PortLodLevel(const Model& model, int port);

NewGraphBuilder MakeGraphBuilder();
Tensor AddGraphInput(const GraphBuilder& graph, std::string name, DataType dtype, Ints shape);
void FreeGraphBuilder(const GraphBuilder* graph);

NewMonitor MakeMonitor();
// May be called from any thread, before or during the run.
void RequestStop(const Monitor& monitor);
// These are for after the load or the run.
Strings MonitorTexts(const Monitor& monitor);
Ints MonitorNumbers(const Monitor& monitor);
void FreeMonitor(const Monitor* monitor);

// Calls an op by name. `layout` has two numbers for each of `names`: which of the last three lists
// holds its value (0, 1 or 2), and how many members it takes from there, or -1 for a lone one. A
// bool goes as the number 0 or 1, and a DataType or an enum as its name in the op reference.
Tensors CallOpByName(std::string op, Strings names, Ints layout, Tensors tensors, Scalars numbers,
                     Strings texts);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_NATIVE_H_
