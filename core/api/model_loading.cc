// Makes models from files, bytes and graphs.
#include <algorithm>
#include <istream>
#include <utility>

#include "core/api/access.h"
#include "core/api/class_count.h"
#include "core/api/errors.h"
#include "core/api/footprints.h"
#include "core/api/open_model.h"
#include "core/base/text.h"
#include "core/compile/fold_constants.h"
#include "core/formats/onnx/onnx_source.h"
#include "core/formats/paddle/importer.h"
#include "core/formats/paddle/paddle_source.h"
#include "core/tensor/loading_heap.h"

namespace skiff {
namespace {

using Shared = ModelAccess::Shared;

std::vector<TensorInfo> InfosOf(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<TensorInfo> infos;
  for (size_t i = 0; i < ports.size(); i += 1 + ports[i].lod_level) {
    const Port& port = ports[i];
    const Value& value = graph.values[port.value];
    infos.push_back({port.name, value.dtype, port.shape, !port.shape.empty() || value.rank == 0,
                     port.lod_level});
  }
  return infos;
}

std::optional<int64_t> ClassCountIn(const Graph& graph) {
  std::optional<int64_t> count;
  for (const Node& node : graph.nodes) {
    if (node.op->class_scores == kAbsent) continue;
    const std::optional<Ints>& shape =
        graph.values[node.input(node.op->class_scores)[0]].declared_shape;
    // Several such ops may each take a part of the classes.
    if (count || !shape || shape->size() < 2 || (*shape)[1] < 1) return std::nullopt;
    count = (*shape)[1];
  }
  return count;
}

CompiledFunction PortsOf(const Graph& graph) {
  return {.session = nullptr,
          .inputs = InfosOf(graph, graph.inputs),
          .outputs = std::make_shared<const std::vector<TensorInfo>>(InfosOf(graph, graph.outputs)),
          .graph_source = nullptr,
          .class_count = ClassCountIn(graph)};
}

absl::StatusOr<Shared> CompileFunctions(const ModelFiles& files, const LoadOptions& options) {
  const LoadingHeap heap;
  SKIFF_ASSIGN_OR_RETURN(ModelSource::Loaded loaded,
                         PaddleSource::Load(files, options.keep_source));
  return ModelAccess::Compile(std::move(loaded), options,
                              std::make_shared<Holding>(FootprintOf(files, options.keep_source)));
}

// Tries each optional function on its own. Returns whether any was left out.
bool LeaveOutFailures(ModelFiles& files, LoadOptions options) {
  if (!files.weights.ok()) return false;
  options.log = nullptr;
  options.keep_source = false;
  std::map<std::string, absl::Status> failures;
  ModelFiles alone;
  alone.weights = files.weights;
  for (const auto& [name, function] : files.functions) {
    if (!function.is_optional || name == files.selected) continue;
    alone.functions = {{name, function}};
    const absl::Status status = CompileFunctions(alone, options).status();
    if (!status.ok()) failures[name] = status;
  }
  for (const auto& [name, status] : failures) files.LeaveOut(name, status);
  return !failures.empty();
}

// So that nobody fetches the weights of a model only to learn that it would not load with them.
absl::Status WithFaultOfProgram(const absl::Status& weights_fault, const ModelFiles& files,
                                LoadOptions options) {
  options.log = nullptr;
  options.device = {};
  options.optimize = false;
  for (const auto& [name, function] : files.functions) {
    if (function.is_optional && name != files.selected) continue;
    absl::StatusOr<Graph> graph = ImportWithoutWeights(function.program);
    const absl::Status fault =
        graph.ok() ? Session::Create(*std::move(graph), options).status() : graph.status();
    if (fault.ok()) continue;
    return {weights_fault.code(),
            absl::StrCat(weights_fault.message(), "; nor would ", Quoted(name),
                         " load with the right weights: ", fault.message())};
  }
  return weights_fault;
}

Model LoadFrom(ModelFiles& files, const LoadOptions& options) {
  absl::StatusOr<Shared> shared = CompileFunctions(files, options);
  if (!shared.ok() && LeaveOutFailures(files, options)) shared = CompileFunctions(files, options);
  if (!shared.ok() && shared.status() == files.weights.status()) {
    Throw(WithFaultOfProgram(shared.status(), files, options));
  }
  const Model model = ModelAccess::Wrap(ValueOrThrow(std::move(shared)));
  for (const auto& [name, reason] : files.left_out) {
    if (!options.log) break;
    options.log(LogLevel::kWarning,
                absl::StrCat("function ", Quoted(name), " is left out: ", reason.message()));
  }
  return model.Function(files.selected);
}

Model LoadFrom(onnx::OnnxFile& file, const LoadOptions& options) {
  const LoadingHeap heap;
  ModelSource::Loaded loaded = ValueOrThrow(onnx::Load(file, options.keep_source, FoldConstants));
  return ModelAccess::Wrap(ValueOrThrow(
      ModelAccess::Compile(std::move(loaded), options,
                           std::make_shared<Holding>(FootprintOf(file, options.keep_source)))));
}

Model LoadModel(absl::StatusOr<OpenedModel> opened, const LoadOptions& options) {
  OpenedModel model = ValueOrThrow(std::move(opened));
  return std::visit([&](auto& files) { return LoadFrom(files, options); }, model);
}

ByteReader ReadToEnd(std::istream& stream, std::string_view what) {
  if (stream.fail())
    throw Error(ErrorCode::kFileAccess, absl::StrCat("the stream of the ", what, " is not open"));
  std::string bytes;
  try {
    constexpr size_t kChunk = 1 << 16;
    for (std::streamsize count = kChunk; count > 0;) {
      bytes.resize(bytes.size() + kChunk);
      count = stream.rdbuf()->sgetn(&bytes[bytes.size() - kChunk], kChunk);
      bytes.resize(bytes.size() - kChunk + count);
    }
  } catch (const std::ios_base::failure& failure) {
    throw Error(ErrorCode::kFileAccess,
                absl::StrCat("cannot read the ", what, ": ", failure.what()));
  }
  return ByteReader::Owning(std::move(bytes));
}

ByteReader ReaderOf(std::span<const std::byte> bytes, bool copy) {
  const std::string_view chars(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return copy ? ByteReader::Owning(std::string(chars)) : ByteReader(chars);
}

}  // namespace

absl::StatusOr<Shared> ModelAccess::Compile(ModelSource::Loaded loaded, const LoadOptions& options,
                                            std::shared_ptr<const Holding> holding) {
  Shared shared{.functions = {},
                .contents = loaded.contents,
                .source = loaded.source,
                .options = options,
                .holding = std::move(holding)};
  shared.options.log = nullptr;
  for (const Graph& graph : loaded.graphs) shared.functions.push_back(PortsOf(graph));
  SKIFF_ASSIGN_OR_RETURN(const auto sessions,
                         Session::CreateAll(std::move(loaded.graphs), options));
  for (size_t i = 0; i < sessions.size(); ++i) {
    shared.functions[i].session = sessions[i];
    if (!options.keep_source) continue;
    shared.functions[i].source_files = shared.source->files();
    shared.functions[i].graph_source = [source = shared.source, holding = shared.holding,
                                        name = shared.contents->functions[i]] {
      return source->GraphOf(name);
    };
  }
  return shared;
}

Model ModelAccess::Compile(Graph graph, const LoadOptions& options,
                           std::set<os::FileIdentity> source_files) {
  CompiledFunction function = PortsOf(graph);
  function.source_files = std::move(source_files);
  if (options.keep_source) {
    function.graph_source = [kept = std::make_shared<const Graph>(graph)] { return *kept; };
  }
  function.session = ValueOrThrow(Session::Create(std::move(graph), options));
  auto contents = std::make_shared<ModelContents>();
  contents->functions.emplace_back(kForward);
  return Wrap({.functions = {std::move(function)}, .contents = contents, .source = nullptr});
}

std::optional<int64_t> ClassCountOf(const Model& model) {
  return ModelAccess::FunctionOf(model).class_count;
}

Model Model::Load(const std::filesystem::path& path, const LoadOptions& options) {
  return Guarded([&] { return LoadModel(OpenAnyModel(path), options); });
}

Model Model::FromBytes(std::span<const std::byte> program, std::span<const std::byte> weights,
                       const LoadOptions& options) {
  return Guarded([&] {
    return LoadModel(OpenAnyModel(ReaderOf(program, options.keep_source),
                                  ReaderOf(weights, options.keep_source)),
                     options);
  });
}

Model Model::FromStreams(std::istream& program, std::istream& weights, const LoadOptions& options) {
  return Guarded([&] {
    const ByteReader program_bytes = ReadToEnd(program, "program");
    return LoadModel(OpenAnyModel(program_bytes, ReadToEnd(weights, "weights")), options);
  });
}

}  // namespace skiff
