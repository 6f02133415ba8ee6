#include "core/formats/paddle/export/save_model.h"

#include <utility>

#include "core/base/text.h"
#include "core/formats/paddle/export/exporter.h"
#include "core/formats/paddle/export/model_image.h"
#include "core/formats/paddle/records.h"

namespace skiff {
namespace {

absl::StatusOr<Format> FormatOf(const SaveOptions& options, Format otherwise) {
  if (!options.format) return otherwise;
  if (options.format == ModelFormat::kPdmodel) return Format::kPdmodel;
  if (options.format == ModelFormat::kJson) return Format::kPir;
  if (options.format == ModelFormat::kOnnx) {
    return Unimplemented("Skiff does not write ONNX; save the model as pdmodel or json");
  }
  return InvalidArgument("there is no model format ", static_cast<int>(*options.format));
}

absl::StatusOr<std::string> Serialize(const WrittenProgram& program, Format format) {
  return format == Format::kPir ? SerializePir(program) : SerializePdmodel(program);
}

void AddWeights(const WeightTable& table, const SaveOptions& options, ModelImage& image) {
  for (const auto& [name, weight] : table.weights()) {
    image.records[name] = [&weight](ByteWriter& file) {
      return WriteTensorRecord(file, weight.tensor, weight.stored_as);
    };
    if (weight.kept_wide.empty() || !options.log) continue;
    options.log(LogLevel::kWarning,
                absl::StrCat("weight ", Quoted(name), " stays float32: ", weight.kept_wide));
  }
}

// A program that needs no change is kept byte for byte, with whatever Skiff does not read in it.
absl::Status Copy(const PaddleSource& source, ModelImage& image) {
  std::vector<StoredProgram> programs;
  for (const std::string& function : source.contents().functions) {
    SKIFF_ASSIGN_OR_RETURN(image.programs[function], source.ProgramBytes(function));
    SKIFF_ASSIGN_OR_RETURN(programs.emplace_back(), ParseProgram(image.programs[function]));
  }
  for (const TensorInfo& parameter : source.contents().parameters) {
    const bool is_record = std::ranges::any_of(programs, [&](const StoredProgram& program) {
      return program.Declares(parameter.name, Declaration::Kind::kSparseTable);
    });
    image.records[parameter.name] = [&, is_record](ByteWriter& file) -> absl::Status {
      SKIFF_ASSIGN_OR_RETURN(const StoredWeight weight, source.Weight(parameter.name));
      if (is_record) return file.Write(weight.tensor.bytes(), weight.tensor.byte_size());
      return WriteTensorRecord(file, weight.tensor, weight.declared_dtype, weight.lod);
    };
  }
  return absl::OkStatus();
}

absl::Status Convert(const PaddleSource& source, WeightTable& weights, ConstantFolder fold,
                     ModelImage& image) {
  const ModelContents& contents = source.contents();
  for (const auto& [name, vocabulary] : contents.vocabularies) weights.Reserve(name);
  for (const std::string& function : contents.functions) {
    SKIFF_ASSIGN_OR_RETURN(const StoredProgram stored, source.Program(function));
    SKIFF_ASSIGN_OR_RETURN(Graph graph, source.GraphOf(function));
    absl::StatusOr<WrittenProgram> program = Export(std::move(graph), image.format, weights, fold);
    if (!program.ok() && contents.functions.size() > 1) {
      return WithContext(program.status(), "function " + Quoted(function));
    }
    SKIFF_RETURN_IF_ERROR(program.status());
    program->vocabularies = stored.vocabularies;
    SKIFF_ASSIGN_OR_RETURN(image.programs[function], Serialize(*program, image.format));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SaveLoadedModel(const PaddleSource& source, const std::filesystem::path& prefix,
                             const SaveOptions& options, ConstantFolder fold) {
  SKIFF_ASSIGN_OR_RETURN(const Format format, FormatOf(options, source.format()));
  ModelImage image{.format = format, .meta = source.meta()};
  // New weights are meant to take the place of the old, but rounding would spoil those that stay.
  if (!source.has_new_weights() || options.fp16) image.inputs = source.files();
  WeightTable weights(options.fp16);
  SKIFF_RETURN_IF_ERROR(format == source.format() && !options.fp16
                            ? Copy(source, image)
                            : Convert(source, weights, fold, image));
  AddWeights(weights, options, image);
  for (const auto& [name, vocabulary] : source.contents().vocabularies) {
    image.records[name] = [&vocabulary](ByteWriter& file) {
      return WriteVocabularyRecord(file, vocabulary);
    };
  }
  return WriteModel(image, prefix);
}

absl::Status SaveGraph(Graph graph, const Properties& properties,
                       const std::set<os::FileIdentity>& source_files,
                       const std::filesystem::path& prefix, const SaveOptions& options,
                       ConstantFolder fold) {
  SKIFF_ASSIGN_OR_RETURN(const Format format, FormatOf(options, Format::kPir));
  WeightTable weights(options.fp16);
  SKIFF_ASSIGN_OR_RETURN(const WrittenProgram program,
                         Export(std::move(graph), format, weights, fold));
  ModelImage image{format};
  if (!properties.empty()) image.meta = SerializeTextProperties(properties);
  // A graph may take the place of a model that it wraps, but not with that model's weights rounded.
  if (options.fp16) image.inputs = source_files;
  SKIFF_ASSIGN_OR_RETURN(image.programs[std::string(kForward)], Serialize(program, format));
  AddWeights(weights, options, image);
  return WriteModel(image, prefix);
}

absl::StatusOr<std::map<std::string, std::string>> ConvertedPrograms(const PaddleSource& source,
                                                                     Format format,
                                                                     ConstantFolder fold) {
  ModelImage image{format};
  WeightTable weights(/*fp16=*/false);
  SKIFF_RETURN_IF_ERROR(Convert(source, weights, fold, image));
  return std::move(image.programs);
}

}  // namespace skiff
