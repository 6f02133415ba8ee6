// All that Java and C# can call, apart from the ops. SWIG reads this header and none of the core's,
// and makes each function a static method of the internal class `Native`.
#ifndef SKIFF_BINDINGS_NATIVE_H_
#define SKIFF_BINDINGS_NATIVE_H_

#include "bindings/types.h"

namespace skiff::bindings {

Tensor AllocateTensor(DataType dtype, Ints shape);
Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape);
Tensor LoadTensor(Path path);
Tensor CloneTensor(const Tensor& tensor);
void SaveTensor(const Tensor& tensor, Path path);
void FreeTensor(const Tensor* tensor);

DataType TensorDataType(const Tensor& tensor);
Ints TensorShape(const Tensor& tensor);
int64_t TensorSize(const Tensor& tensor);
std::string TensorText(const Tensor& tensor);
// Valid only while the caller keeps `tensor` borrowed. Throws if it is more than a buffer can span.
ByteView TensorBytes(const Tensor& tensor);

NewModel LoadModel(Path path, std::string device, int threads, bool optimize);
NewModel ModelFromBytes(Bytes program, Bytes weights, std::string device, int threads,
                        bool optimize);
// `names` has one entry for each of `inputs`, or none to give them by position.
Tensors RunModel(const Model& model, Strings names, Tensors inputs);
void FreeModel(const Model* model);

// A model's ports are its inputs, and then its outputs.
int InputCount(const Model& model);
int OutputCount(const Model& model);
std::string PortName(const Model& model, int port);
DataType PortDataType(const Model& model, int port);
Ints PortShape(const Model& model, int port);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_NATIVE_H_
