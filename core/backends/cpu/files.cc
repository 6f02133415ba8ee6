// The kernels of save_combine and load_combine.
#include <algorithm>
#include <deque>
#include <vector>

#include "core/base/text.h"
#include "core/device/cpu_context.h"
#include "core/formats/paddle/combine.h"
#include "core/tensor/lod.h"
#include "generated/args/files.h"

namespace skiff {
namespace {

std::vector<VariableKind> KindsOf(size_t count, IntList vocabularies) {
  std::vector<VariableKind> kinds(count, VariableKind::kTensor);
  for (const int64_t position : vocabularies) kinds[position] = VariableKind::kVocabulary;
  return kinds;
}

// For each of `count` tensors, the members of `lod` that are its levels.
std::vector<Ints> LevelsOf(size_t count, IntList lod_owners) {
  std::vector<Ints> levels(count);
  for (int64_t i = 0; i < std::ssize(lod_owners); ++i) levels[lod_owners[i]].push_back(i);
  return levels;
}

// Offsets follow their tensor through any op, so they may no longer fit it.
Lod LodThatFits(const TensorView& tensor, TensorList offsets, IntList levels) {
  Lod lod;
  for (const int64_t level : levels) {
    const auto* first = offsets[level].data<int64_t>();
    lod.emplace_back(first, first + offsets[level].size());
  }
  return CheckLod(lod, tensor).ok() ? lod : Lod();
}

absl::Status WriteToOutput(CpuContext& context, const Combination& variables,
                           MutableTensorView& out) {
  SKIFF_RETURN_IF_ERROR(context.Allocate(out, {variables.byte_size()}));
  return variables.WriteTo({out.bytes(), static_cast<size_t>(out.byte_size())});
}

absl::Status GiveLod(CpuContext& context, const Lod& lod, IntList levels,
                     MutableTensorList offsets) {
  if (!lod.empty() && !levels.empty() && lod.size() != levels.size()) {
    return DataLoss("the file holds ", Counted(std::ssize(lod), "level"), " of LoD, not ",
                    levels.size());
  }
  for (size_t i = 0; i < levels.size(); ++i) {
    const IntList level = lod.empty() ? IntList() : lod[i];
    SKIFF_RETURN_IF_ERROR(context.Allocate(offsets[levels[i]], {std::ssize(level)}));
    std::ranges::copy(level, offsets[levels[i]].data<int64_t>());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SaveCombineCpu(CpuContext& context, const SaveCombineArgs& args) {
  const std::vector<VariableKind> kinds = KindsOf(args.x.size(), args.vocabularies);
  const std::vector<Ints> levels = LevelsOf(args.x.size(), args.lod_owners);
  Combination variables(args.save_as_fp16);
  std::deque<Vocabulary> vocabularies;
  for (size_t i = 0; i < args.x.size(); ++i) {
    const TensorView& tensor = args.x[i];
    if (kinds[i] == VariableKind::kTensor) {
      variables.Add(tensor, LodThatFits(tensor, args.lod, levels[i]));
      continue;
    }
    ByteReader record(std::string_view(tensor.data<char>(), tensor.byte_size()));
    SKIFF_ASSIGN_OR_RETURN(vocabularies.emplace_back(), ReadVocabularyRecord(record));
    variables.Add(vocabularies.back());
  }
  if (args.save_to_memory) return WriteToOutput(context, variables, args.out);
  SKIFF_RETURN_IF_ERROR(variables.Save(PathFromUtf8(args.file_path), args.overwrite));
  return context.Allocate(args.out, {0});
}

absl::Status LoadCombineCpu(CpuContext& context, const LoadCombineArgs& args) {
  const std::vector<Ints> levels = LevelsOf(args.out.size(), args.lod_owners);
  return ReadSource(args.bytes, args.file_path, args.model_from_memory, [&](ByteReader& file) {
    const auto tensor = [&](size_t i, const TensorHeader& header) -> absl::Status {
      MutableTensorView& out = args.out[i];
      const DataType stored = header.tensor.dtype();
      if (NarrowedToFloat16(stored) != NarrowedToFloat16(out.dtype())) {
        return DataLoss("the file holds ", stored, ", not ", out.dtype());
      }
      SKIFF_RETURN_IF_ERROR(GiveLod(context, header.lod, levels[i], args.lod));
      SKIFF_RETURN_IF_ERROR(context.Allocate(out, header.tensor.shape()));
      return ReadTensorElements(file, header, out);
    };
    const auto vocabulary = [&](size_t i, const Vocabulary& tokens) -> absl::Status {
      SKIFF_RETURN_IF_ERROR(GiveLod(context, {}, levels[i], args.lod));
      Combination record(/*as_float16=*/false);
      record.Add(tokens);
      return WriteToOutput(context, record, args.out[i]);
    };
    return ReadCombined(file, KindsOf(args.out.size(), args.vocabularies), {},
                        {tensor, vocabulary});
  });
}

}  // namespace skiff
