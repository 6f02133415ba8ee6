// The types that may cross into Java and C#, beside those of schema/api/. Each has a line in both
// typemaps.i files or in generated/swig/api.i, and SWIG refuses a function that uses any other.
#ifndef SKIFF_BINDINGS_TYPES_H_
#define SKIFF_BINDINGS_TYPES_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bindings/monitor.h"
#include "skiff/call.h"
#include "skiff/combine.h"
#include "skiff/graph_builder.h"
#include "skiff/image.h"
#include "skiff/model.h"
#include "skiff/operator.h"
#include "skiff/scalar.h"
#include "skiff/scope.h"
#include "skiff/tensor.h"

namespace skiff::bindings {

using Ints = std::vector<int64_t>;
using Floats = std::vector<double>;
using Scalars = std::vector<Scalar>;
using Strings = std::vector<std::string>;
using Path = std::filesystem::path;

// Managed memory, valid until the call returns.
using Bytes = std::span<const std::byte>;
// Bytes that are no text, for managed code to copy.
using Blob = std::string;
// Memory that never moves. Managed code holds it for as long as any tensor over it lives.
struct PinnedBytes {
  std::span<std::byte> bytes;
};
// Native memory, which managed code reads and writes in place.
using ByteView = std::span<std::byte>;

using OptionalTensor = std::optional<Tensor>;
using Tensors = std::vector<Tensor>;
// The results of an op with several outputs: one group for each.
using TensorGroups = std::vector<Tensors>;

// These cross as packets, and so do the other structures in packet.h.
using OpTimeList = std::vector<OpTime>;
using TensorInfoList = std::vector<TensorInfo>;
using Properties = std::map<std::string, Property>;
using Vocabularies = std::map<std::string, Vocabulary>;
using TensorsByName = std::map<std::string, Tensor>;
using Variables = std::vector<Variable>;
using OptionalVariable = std::optional<Variable>;

using NewModel = std::unique_ptr<Model>;
using NewGraphBuilder = std::unique_ptr<GraphBuilder>;
using NewScope = std::unique_ptr<Scope>;
using NewOperator = std::unique_ptr<Operator>;
using NewMonitor = std::unique_ptr<Monitor>;
// Null if the caller has no use for one.
using OptionalMonitor = Monitor*;

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_TYPES_H_
