#include "core/api/combine.h"

#include <functional>
#include <utility>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/backends/backends.h"

namespace skiff {
namespace {

Downloader DownloaderFor(Place device) {
  if (device == Place()) return nullptr;
  return std::bind_front(&Backend::Download, ValueOrThrow(BackendAt(device)));
}

std::vector<Variable> Load(const TensorView* bytes, const std::filesystem::path& path,
                           const LoadVariablesOptions& options) {
  return Guarded([&] {
    std::vector<Variable> variables;
    ThrowIfError(ReadSource(bytes, Utf8Of(path), /*is_from_memory=*/false, [&](ByteReader& file) {
      return ReadVariables(file, options, {}, variables);
    }));
    return variables;
  });
}

}  // namespace

Combination Combine(const std::vector<Variable>& variables, bool as_float16, Strings names) {
  Combination combination(as_float16, std::move(names));
  for (const Variable& variable : variables) {
    if (const auto* tensor = std::get_if<Tensor>(&variable)) {
      combination.Add(TensorAccess::Anywhere(*tensor), tensor->lod(),
                      DownloaderFor(tensor->device()));
    } else {
      combination.Add(std::get<Vocabulary>(variable));
    }
  }
  return combination;
}

absl::Status ReadVariables(ByteReader& file, const LoadVariablesOptions& options,
                           const Strings& names, std::vector<Variable>& variables) {
  SKIFF_ASSIGN_OR_RETURN(const Backend* backend, BackendAt(options.device));
  const auto tensor = [&](size_t /*position*/, const TensorHeader& header) -> absl::Status {
    const DataType stored = header.tensor.dtype();
    SKIFF_ASSIGN_OR_RETURN(
        DenseTensor dense,
        ReadTensorElements(file, header, options.fp16 ? NarrowedToFloat16(stored) : stored));
    if (backend != &HostBackend()) {
      SKIFF_ASSIGN_OR_RETURN(dense, backend->Upload(dense));
    }
    variables.emplace_back(
        TensorAccess::Wrap(std::move(dense), backend->device()).WithLod(header.lod));
    return absl::OkStatus();
  };
  const auto vocabulary = [&](size_t /*position*/, Vocabulary tokens) {
    variables.emplace_back(std::move(tokens));
    return absl::OkStatus();
  };
  return ReadCombined(file, options.kinds, names, {tensor, vocabulary});
}

void SaveVariables(const std::filesystem::path& path, const std::vector<Variable>& variables,
                   const SaveVariablesOptions& options) {
  Guarded([&] { ThrowIfError(Combine(variables, options.fp16).Save(path, options.overwrite)); });
}

std::vector<std::byte> SaveVariablesToBytes(const std::vector<Variable>& variables,
                                            const SaveVariablesOptions& options) {
  return Guarded([&] {
    const Combination combination = Combine(variables, options.fp16);
    std::vector<std::byte> bytes(combination.byte_size());
    ThrowIfError(combination.WriteTo(bytes));
    return bytes;
  });
}

std::vector<Variable> LoadVariables(const std::filesystem::path& path,
                                    const LoadVariablesOptions& options) {
  return Load(nullptr, path, options);
}

std::vector<Variable> LoadVariablesFromBytes(std::span<const std::byte> bytes,
                                             const LoadVariablesOptions& options) {
  const TensorView view(DataType::kUint8, {std::ssize(bytes)}, bytes.data());
  return Load(&view, {}, options);
}

}  // namespace skiff
