#include "core/backends/cpu/elementwise/interpreter.h"

#include <algorithm>
#include <array>

#include "core/backends/cpu/elementwise/convert.h"
#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/backends/cpu/elementwise/function_rows.h"

namespace skiff {
namespace {

constexpr int64_t kBlockBytes = 2048;

// Where a block of values is.
struct Operand {
  enum class Kind { kInput, kConstant, kTemporary };

  Kind kind = Kind::kInput;
  int index = 0;
};

struct Step {
  Row row;
  std::array<Operand, 3> operands;
  int temporary;
};

// A formula as steps, with all that the attributes decide left out.
class Steps {
 public:
  Steps(const Term& formula, DataType dtype, TensorList inputs, const Scalar* attrs)
      : declared_(dtype),
        dtype_(VisitDataType(dtype, []<class T> { return DataTypeOf<Computed<T>>(); })),
        inputs_(inputs),
        attrs_(attrs) {
    // Each input has a temporary, for its elements in the dtype that is computed in.
    temporaries_ = static_cast<int>(inputs.size());
    result_ = Add(formula, temporaries_);
  }

  int64_t temporary_bytes() const { return temporaries_ * kBlockBytes; }

  absl::Status SpreadConstants(CpuContext& context, int64_t count) {
    SKIFF_ASSIGN_OR_RETURN(spread_, context.Scratch<std::byte>(constants_.size() * kBlockBytes));
    for (size_t i = 0; i < constants_.size(); ++i) {
      Fill({dtype_, {std::min(count, block_size())}, spread_ + i * kBlockBytes}, constants_[i]);
    }
    return absl::OkStatus();
  }

  void Run(const void* const* inputs, DataType out_dtype, std::byte* out, int64_t count,
           std::byte* temporaries) const {
    absl::InlinedVector<const void*, 4> blocks(inputs_.size());
    for (int64_t first = 0; first < count; first += block_size()) {
      const int64_t size = std::min(block_size(), count - first);
      for (size_t i = 0; i < inputs_.size(); ++i) {
        blocks[i] = static_cast<const std::byte*>(inputs[i]) + first * inputs_[i].element_size();
        if (inputs_[i].dtype() == dtype_) continue;
        ConvertElements(inputs_[i].dtype(), blocks[i], dtype_, temporaries + i * kBlockBytes, size);
        blocks[i] = temporaries + i * kBlockBytes;
      }
      RunBlock(blocks.data(), out_dtype, out + first * SizeOf(out_dtype), size, temporaries);
    }
  }

 private:
  int64_t block_size() const { return kBlockBytes / static_cast<int64_t>(SizeOf(dtype_)); }

  // The steps for `term` may write the temporaries from `first_free` on.
  Operand Add(const Term& term, int first_free) {
    if (term.kind == Term::Kind::kInput) return {Operand::Kind::kInput, term.index};
    if (term.kind != Term::Kind::kFunction) {
      constants_.push_back(ValueOf(term));
      return {Operand::Kind::kConstant, static_cast<int>(constants_.size()) - 1};
    }
    if (term.is_settled()) return Add(term.operands[Holds(term.operands[0]) ? 1 : 2], first_free);
    Step step{FindFunctionRow(term.index, declared_), {}, first_free};
    for (size_t i = 0; i < term.operands.size(); ++i) {
      step.operands[i] = Add(term.operands[i], first_free);
      if (step.operands[i].kind == Operand::Kind::kTemporary) ++first_free;
    }
    temporaries_ = std::max(temporaries_, step.temporary + 1);
    steps_.push_back(step);
    return {Operand::Kind::kTemporary, step.temporary};
  }

  Scalar ValueOf(const Term& term) const {
    return term.kind == Term::Kind::kAttr ? attrs_[term.index] : term.literal;
  }

  bool Holds(const Term& setting) const {
    if (setting.kind == Term::Kind::kEnumTest) {
      return attrs_[setting.index].integer() == setting.literal.integer();
    }
    if (setting.kind != Term::Kind::kFunction) return ValueOf(setting).integer() != 0;
    const std::string_view name = setting.function().name;
    const bool first = Holds(setting.operands[0]);
    if (name == "!") return !first;
    if (name == "?:") return Holds(setting.operands[first ? 1 : 2]);
    return first == (name == "||") ? first : Holds(setting.operands[1]);
  }

  void RunBlock(const void* const* inputs, DataType out_dtype, void* out, int64_t count,
                std::byte* temporaries) const {
    const auto find = [&](Operand operand) -> const void* {
      if (operand.kind == Operand::Kind::kInput) return inputs[operand.index];
      return (operand.kind == Operand::Kind::kConstant ? spread_ : temporaries) +
             operand.index * kBlockBytes;
    };
    const bool is_direct = !steps_.empty() && out_dtype == dtype_;
    for (const Step& step : steps_) {
      const std::array from = {find(step.operands[0]), find(step.operands[1]),
                               find(step.operands[2])};
      const bool writes_out = is_direct && &step == &steps_.back();
      step.row(from.data(), writes_out ? out : temporaries + step.temporary * kBlockBytes, count,
               nullptr);
    }
    if (!is_direct) ConvertElements(dtype_, find(result_), out_dtype, out, count);
  }

  // The dtype of the op's type variable, and the dtype that it is computed in.
  DataType declared_;
  DataType dtype_;
  TensorList inputs_;
  const Scalar* attrs_;
  absl::InlinedVector<Step, 16> steps_;
  absl::InlinedVector<Scalar, 8> constants_;
  // A block of each constant.
  std::byte* spread_ = nullptr;
  int temporaries_ = 0;
  Operand result_;
};

}  // namespace

absl::Status Interpret(CpuContext& context, const Term& formula, DataType dtype, TensorList inputs,
                       const Scalar* attrs, const MutableTensorView& out) {
  Steps steps(formula, dtype, inputs, attrs);
  SKIFF_RETURN_IF_ERROR(steps.SpreadConstants(context, out.size()));
  SKIFF_ASSIGN_OR_RETURN(const auto temporaries,
                         context.ScratchPerThread<std::byte>(steps.temporary_bytes()));
  return ForEachBlock(context, inputs, out,
                      [&](const void* const* from, std::byte* to, int64_t count, int thread) {
                        steps.Run(from, out.dtype(), to, count, temporaries[thread]);
                      });
}

}  // namespace skiff
