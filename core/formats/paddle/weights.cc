#include "core/formats/paddle/weights.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/formats/common/file_kind.h"

namespace skiff {
namespace {

constexpr std::string_view kMismatch =
    "; these weights seem to belong to another model, so use the pair that was exported together";

// The weights that programs declare, in the order of the file. Null stands for a vocabulary.
using DeclaredWeights = std::map<std::string_view, const TensorInfo*>;

// Stands for any sparse table.
const TensorInfo* SparseTable() {
  static const auto* const kRecord = new TensorInfo{"", DataType::kUint8, {-1}, /*has_rank=*/true};
  return kRecord;
}

// Presents the whole record that `file` starts with as the elements of a tensor of bytes.
absl::StatusOr<TensorHeader> MeasureSparseTable(const ByteReader& file) {
  ByteReader rest = file;
  SKIFF_ASSIGN_OR_RETURN(const SparseTableHeader header, ReadSparseTableHeader(rest));
  SKIFF_RETURN_IF_ERROR(rest.Skip(header.rows.byte_size()));
  return TensorHeader{{DataType::kUint8, {file.remaining() - rest.remaining()}, nullptr}, {}};
}

absl::StatusOr<DeclaredWeights> WeightsDeclaredBy(absl::Span<const StoredProgram* const> programs) {
  DeclaredWeights declarations;
  const auto declare = [&](const std::string& name, const TensorInfo* info) {
    const TensorInfo* known = declarations.emplace(name, info).first->second;
    const bool agrees = known == nullptr || info == nullptr
                            ? known == info
                            : known->dtype == info->dtype && known->shape == info->shape;
    return agrees ? absl::OkStatus() : DataLoss(Quoted(name), " is declared in two different ways");
  };
  for (const StoredProgram* program : programs) {
    for (const StoredPort& weight : program->weights) {
      const bool is_sparse = program->Declares(weight.variable, Declaration::Kind::kSparseTable);
      SKIFF_RETURN_IF_ERROR(declare(weight.info.name, is_sparse ? SparseTable() : &weight.info));
    }
    for (const std::string& name : program->vocabularies) {
      SKIFF_RETURN_IF_ERROR(declare(name, nullptr));
    }
  }
  return declarations;
}

bool Matches(const TensorView& record, const TensorInfo& declared) {
  // Paddle's releases disagree on whether a lone number has shape [] or [1].
  const bool both_lone = record.rank() <= 1 && record.size() == 1 &&
                         (declared.shape.empty() || declared.shape == Ints{1});
  const auto fits = [](int64_t size, int64_t wanted) { return size == wanted || wanted == -1; };
  // `save_as_fp16` casts every tensor, and leaves the program as it was.
  return (record.dtype() == declared.dtype || record.dtype() == DataType::kFloat16) &&
         (both_lone || std::ranges::equal(record.shape(), declared.shape, fits));
}

absl::Status IndexRecord(ByteReader& file, const std::string& file_name, std::string_view name,
                         const TensorInfo* declared, WeightIndex& index) {
  if (file.remaining() == 0) {
    return DataLoss("the file ends before it, so it is cut short or belongs to another model");
  }
  if (declared == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(index.vocabularies[std::string(name)], ReadVocabularyRecord(file));
    return absl::OkStatus();
  }
  SKIFF_ASSIGN_OR_RETURN(TensorHeader header, declared == SparseTable() ? MeasureSparseTable(file)
                                                                        : ReadTensorHeader(file));
  if (!Matches(header.tensor, *declared)) {
    return DataLoss("the file holds ", header.tensor.Describe(), ", but the program declares ",
                    declared->dtype, ToString(IntList(declared->shape)), kMismatch);
  }
  const int64_t bytes = header.tensor.byte_size();
  index.tensors.emplace(name, WeightRecord{file_name, file, std::move(header), declared->dtype});
  return file.Skip(bytes);
}

absl::Status IndexRecords(ByteReader& file, const std::string& file_name,
                          const DeclaredWeights& declarations, WeightIndex& index) {
  int64_t count = 0;
  for (const auto& [name, declared] : declarations) {
    ++count;
    const absl::Status status = IndexRecord(file, file_name, name, declared, index);
    if (status.ok()) continue;
    // A vocabulary may start with any bytes, so a file's kind counts only once reading has failed.
    const FileKind kind = Identify(file);
    const bool may_be_weights =
        kind == FileKind::kWeights ||
        ((declared == nullptr || declared == SparseTable()) && kind == FileKind::kUnknown);
    if (count == 1 && !may_be_weights) return WrongKindOfFile(kind, "a file of Paddle weights");
    return WithContext(
        status, absl::StrCat(declared != nullptr ? "weight " : "vocabulary ", Quoted(name), " (",
                             count, " of ", declarations.size(), ")"));
  }
  if (file.remaining() == 0) return absl::OkStatus();
  return DataLoss(Counted(file.remaining(), "byte"), " are left after the program's ",
                  Counted(count, "weight"), kMismatch);
}

absl::StatusOr<WeightIndex> IndexAmongOthers(ByteReader& file, const std::string& file_name,
                                             const DeclaredWeights& declarations) {
  std::vector<std::pair<TensorHeader, ByteReader>> records;
  while (file.remaining() > 0) {
    SKIFF_ASSIGN_OR_RETURN(TensorHeader header, ReadTensorHeader(file));
    records.emplace_back(std::move(header), file);
    SKIFF_RETURN_IF_ERROR(file.Skip(records.back().first.tensor.byte_size()));
  }
  const auto matching = [](const TensorInfo* declared) {
    return [=](const auto& record) {
      return declared != nullptr && Matches(record.first.tensor, *declared);
    };
  };
  // Match each weight to its earliest possible record, and then to its latest. The match is certain
  // only if the two agree.
  std::vector<decltype(records)::iterator> earliest;
  for (auto next = records.begin(); const auto& [name, declared] : declarations) {
    next = std::find_if(next, records.end(), matching(declared));
    if (next == records.end()) return DataLoss("no record fits weight ", Quoted(name), kMismatch);
    earliest.push_back(next++);
  }
  WeightIndex index;
  for (auto latest = records.rbegin();
       const auto& [name, declared] : std::views::reverse(declarations)) {
    latest = std::find_if(latest, records.rend(), matching(declared));
    if (&*latest != &*earliest.back()) {
      return DataLoss("it holds weights that no function uses, and several records might be ",
                      Quoted(name), "; export the model without combine_params");
    }
    index.tensors.emplace(name,
                          WeightRecord{file_name, latest->second, latest->first, declared->dtype});
    earliest.pop_back();
    ++latest;
  }
  return index;
}

bool StaysInFolder(std::string_view name) {
  const std::filesystem::path path = PathFromUtf8(name);
  return name.find('\0') == std::string_view::npos && !path.has_root_path() &&
         std::ranges::count(path, "..") == 0;
}

absl::StatusOr<ByteReader> CopyOfFile(const std::filesystem::path& path, std::string_view name,
                                      const DeclaredWeights& declaration) {
  SKIFF_ASSIGN_OR_RETURN(ByteReader file, ByteReader::Open(path));
  // Checked first, so that no more is copied than the weight takes.
  WeightIndex unused;
  ByteReader trial = file;
  SKIFF_RETURN_IF_ERROR(IndexRecords(trial, std::string(name), declaration, unused));
  SKIFF_ASSIGN_OR_RETURN(std::string bytes, file.ReadString(file.size()));
  return ByteReader::Owning(std::move(bytes));
}

absl::StatusOr<bool> AreEqual(const WeightRecord& one, const WeightRecord& other) {
  const TensorView& tensor = one.header.tensor;
  if (one.declared_dtype != other.declared_dtype || tensor.dtype() != other.header.tensor.dtype() ||
      !std::ranges::equal(tensor.shape(), other.header.tensor.shape())) {
    return false;
  }
  if (one.file_name == other.file_name)
    return one.elements.remaining() == other.elements.remaining();
  constexpr int64_t kBlockBytes = 1 << 16;
  ByteReader first = one.elements;
  ByteReader second = other.elements;
  for (int64_t left = tensor.byte_size(); left > 0; left -= kBlockBytes) {
    const int64_t bytes = std::min(left, kBlockBytes);
    SKIFF_ASSIGN_OR_RETURN(const std::string block, first.ReadString(bytes));
    SKIFF_ASSIGN_OR_RETURN(const std::string other_block, second.ReadString(bytes));
    if (block != other_block) return false;
  }
  return true;
}

absl::Status Disagreement(std::string_view name) {
  return DataLoss("it is another model, with a ", Quoted(name), " of its own");
}

}  // namespace

absl::StatusOr<WeightIndex> IndexWeights(ByteReader file, const std::string& file_name,
                                         absl::Span<const StoredProgram* const> programs) {
  SKIFF_ASSIGN_OR_RETURN(const DeclaredWeights declarations, WeightsDeclaredBy(programs));
  WeightIndex index;
  SKIFF_RETURN_IF_ERROR(WithContext(IndexRecords(file, file_name, declarations, index), file_name));
  return index;
}

absl::StatusOr<WeightIndex> IndexWeightsAmongOthers(
    ByteReader file, const std::string& file_name,
    absl::Span<const StoredProgram* const> programs) {
  if (Identify(file) != FileKind::kWeights)
    return IndexWeights(std::move(file), file_name, programs);
  SKIFF_ASSIGN_OR_RETURN(const DeclaredWeights declarations, WeightsDeclaredBy(programs));
  return WithContext(IndexAmongOthers(file, file_name, declarations), file_name);
}

absl::StatusOr<WeightIndex> IndexWeightsFolder(const std::filesystem::path& folder,
                                               const StoredProgram& program) {
  SKIFF_ASSIGN_OR_RETURN(const DeclaredWeights declarations, WeightsDeclaredBy({&program}));
  WeightIndex index;
  for (const auto& [name, declared] : declarations) {
    if (!StaysInFolder(name)) {
      return DataLoss("the name of weight ", Quoted(name), " leads out of the model's folder");
    }
    const std::filesystem::path path = folder / PathFromUtf8(name);
    const std::string file_name = "weights file " + Quoted(path);
    const DeclaredWeights one = {{name, declared}};
    SKIFF_ASSIGN_OR_RETURN(ByteReader file,
                           WithContext(CopyOfFile(path, file_name, one), file_name));
    SKIFF_RETURN_IF_ERROR(WithContext(IndexRecords(file, file_name, one, index), file_name));
  }
  return index;
}

absl::Status CheckWeightsAgree(const WeightIndex& one, const WeightIndex& other) {
  for (const auto& [name, record] : one.tensors) {
    if (other.vocabularies.contains(name)) return Disagreement(name);
    const auto twin = other.tensors.find(name);
    if (twin == other.tensors.end()) continue;
    SKIFF_ASSIGN_OR_RETURN(const bool equal, AreEqual(record, twin->second));
    if (!equal) return Disagreement(name);
  }
  for (const auto& [name, vocabulary] : one.vocabularies) {
    const auto twin = other.vocabularies.find(name);
    if (twin == other.vocabularies.end() ? other.tensors.contains(name)
                                         : twin->second != vocabulary) {
      return Disagreement(name);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<DenseTensor> ReadWeight(const WeightRecord& record) {
  ByteReader file = record.elements;
  return WithContext(ReadTensorElements(file, record.header, record.header.tensor.dtype()),
                     record.file_name);
}

absl::StatusOr<DenseTensor> AsDeclared(const WeightRecord& record, DenseTensor stored) {
  if (stored.dtype() == record.declared_dtype) return stored;
  SKIFF_ASSIGN_OR_RETURN(DenseTensor wide,
                         DenseTensor::Allocate(record.declared_dtype, stored.shape()));
  VisitDataType(wide.dtype(), [&]<class T> {
    std::transform(stored.data<Float16>(), stored.data<Float16>() + stored.size(), wide.data<T>(),
                   [](Float16 element) { return ConvertElement<T>(element); });
  });
  return wide;
}

}  // namespace skiff
