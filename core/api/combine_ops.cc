#include <algorithm>
#include <optional>
#include <utility>

#include "core/api/access.h"
#include "core/api/combine.h"
#include "core/api/errors.h"
#include "core/api/scope_op.h"
#include "core/backends/backends.h"
#include "core/base/text.h"
#include "generated/args/files.h"

namespace skiff {
namespace {

// Some arguments only spell out for a graph what a scope's variables say for themselves.
void Refuse(const DescribedOp& described, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (!IsTruthy(described.argument(name))) continue;
    Throw(InvalidArgument(described.type(), ": an Operator takes no '", name,
                          "'; variables carry that themselves"));
  }
}

class SaveOp : public ScopeOp {
 public:
  explicit SaveOp(const DescribedOp& described) : described_(described) {
    Refuse(described, {"lod", "lod_owners", "vocabularies"});
    for (const ValueId position : std::get<ValueList>(described.argument("x"))) {
      names_.push_back(described.reads()[position]);
    }
    if (flag("save_to_memory") && out().empty()) {
      Throw(InvalidArgument(described.type(), ": save_to_memory needs an output"));
    }
  }

  std::vector<TensorInfo> InferShapes(const Scope& scope) const override {
    const std::vector<Variable> variables = Read(scope);
    if (out().empty()) return {};
    const int64_t size =
        flag("save_to_memory") ? Combine(variables, flag("save_as_fp16")).byte_size() : 0;
    return {{out()[0], DataType::kUint8, {size}}};
  }

  std::vector<Variable> Run(const Scope& scope, Place place) const override {
    ThrowIfError(BackendAt(place).status());
    const std::vector<Variable> variables = Read(scope);
    const Combination combination = Combine(variables, flag("save_as_fp16"), names_);
    const bool to_memory = flag("save_to_memory");
    Tensor bytes = Tensor::Allocate(DataType::kUint8, {to_memory ? combination.byte_size() : 0});
    const auto& path = std::get<std::string>(described_.argument("file_path"));
    ThrowIfError(WithContext(to_memory ? combination.WriteTo(bytes.mutable_bytes())
                                       : combination.Save(path, flag("overwrite")),
                             described_.type()));
    if (out().empty()) return {};
    return {place == Place() ? bytes : bytes.CopyTo(place)};
  }

 private:
  bool flag(std::string_view name) const { return IsTruthy(described_.argument(name)); }
  const Strings& out() const { return described_.writes()[0]; }

  std::vector<Variable> Read(const Scope& scope) const {
    std::vector<Variable> variables;
    variables.reserve(names_.size());
    for (const std::string& name : names_)
      variables.push_back(InputVariable(described_, scope, name));
    return variables;
  }

  const DescribedOp& described_;
  Strings names_;
};

class LoadOp : public ScopeOp {
 public:
  explicit LoadOp(const DescribedOp& described)
      : described_(described),
        names_(described.writes()[0]),
        as_float16_(IsTruthy(described.argument("load_as_fp16"))),
        kinds_(names_.size(), VariableKind::kTensor) {
    Refuse(described, {"dtypes", "lod_owners"});
    if (names_.empty() || !described.writes()[1].empty()) {
      Throw(InvalidArgument(described.type(), ": its one output is the variables to load"));
    }
    for (const int64_t position : std::get<Ints>(described.argument("vocabularies"))) {
      if (position >= std::ssize(kinds_)) {
        Throw(InvalidArgument(described.type(), ": attribute 'vocabularies' holds ", position,
                              ", but it loads ", Counted(std::ssize(kinds_), "variable")));
      }
      kinds_[position] = VariableKind::kVocabulary;
    }
  }

  std::vector<TensorInfo> InferShapes(const Scope& scope) const override {
    std::vector<TensorInfo> infos;
    WithFile(scope, [&](ByteReader& file) {
      const auto tensor = [&](size_t i, const TensorHeader& header) {
        infos.push_back(InfoOf(names_[i], header.tensor, static_cast<int>(header.lod.size())));
        if (as_float16_) infos.back().dtype = NarrowedToFloat16(infos.back().dtype);
        return file.Skip(header.tensor.byte_size());
      };
      const auto vocabulary = [](size_t, const Vocabulary&) { return absl::OkStatus(); };
      return ReadCombined(file, KindsIn(scope), names_, {tensor, vocabulary});
    });
    return infos;
  }

  std::vector<Variable> Run(const Scope& scope, Place place) const override {
    std::vector<Variable> variables;
    WithFile(scope, [&](ByteReader& file) {
      return ReadVariables(file, {KindsIn(scope), as_float16_, place}, names_, variables);
    });
    return variables;
  }

 private:
  // As in Paddle, a variable that is a vocabulary already is loaded as one.
  std::vector<VariableKind> KindsIn(const Scope& scope) const {
    std::vector<VariableKind> kinds = kinds_;
    for (size_t i = 0; i < kinds.size(); ++i) {
      const std::optional<Variable> old = scope.Find(names_[i]);
      if (old && std::holds_alternative<Vocabulary>(*old)) kinds[i] = VariableKind::kVocabulary;
    }
    return kinds;
  }

  void WithFile(const Scope& scope, absl::FunctionRef<absl::Status(ByteReader&)> read) const {
    std::optional<Tensor> bytes;
    if (!described_.reads().empty()) {
      bytes = TensorAccess::OnHost(InputTensor(described_, scope, described_.reads()[0]));
      if (bytes->dtype() != DataType::kUint8) {
        Throw(InvalidArgument(described_.type(), ": input 'bytes' is ", bytes->dtype(),
                              ", not uint8"));
      }
    }
    ThrowIfError(WithContext(ReadSource(bytes ? &TensorAccess::Dense(*bytes) : nullptr,
                                        std::get<std::string>(described_.argument("file_path")),
                                        IsTruthy(described_.argument("model_from_memory")), read),
                             described_.type()));
  }

  const DescribedOp& described_;
  const Strings& names_;
  bool as_float16_;
  std::vector<VariableKind> kinds_;
};

}  // namespace

std::unique_ptr<const ScopeOp> MakeCombineOp(const DescribedOp& described) {
  if (&described.op() == &kSaveCombineOp) return std::make_unique<const SaveOp>(described);
  if (&described.op() == &kLoadCombineOp) return std::make_unique<const LoadOp>(described);
  return nullptr;
}

}  // namespace skiff
