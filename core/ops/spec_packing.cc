#include "core/ops/spec_packing.h"

#include <bit>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "core/base/text.h"
#include "core/ops/writing_spec.h"

namespace skiff {
namespace {

// This does not compile unless it names every field.
#define SKIFF_SPEC_FIELDS(Spec, ...) \
  auto FieldsOf(Spec& spec) {        \
    auto& [__VA_ARGS__] = spec;      \
    return std::tie(__VA_ARGS__);    \
  }

SKIFF_SPEC_FIELDS(Enumerator, index, name)
SKIFF_SPEC_FIELDS(OperandSpec, name, doc, dtypes, type_var, list, rank, optional, use, packed,
                  shape, rank_rule, dtype_rule, count, length_rule)
SKIFF_SPEC_FIELDS(AttrSpec, name, doc, kind, default_value, enum_name, allowed, min, max, lengths,
                  tensor, role)
SKIFF_SPEC_FIELDS(BindingSpec, from, value, default_value)
SKIFF_SPEC_FIELDS(ForeignAttrSpec, name, default_value, only)
SKIFF_SPEC_FIELDS(FieldSpec, value, attr, type, slot, list_slot, dtype)
SKIFF_SPEC_FIELDS(ResultSpec, name, output, dtype, count, is_array, overwrites)
SKIFF_SPEC_FIELDS(WritingSpec, when, fields, results, lacks, custom)
SKIFF_SPEC_FIELDS(SpellingSpec, format, type, bindings, foreign_attrs, operands, results,
                  known_names, when, declares_scalar_rank, declares_array, lod, writing)
SKIFF_SPEC_FIELDS(CheckSpec, that, message, unimplemented)
SKIFF_SPEC_FIELDS(OnnxOperandSpec, name, optional, list, widens)
SKIFF_SPEC_FIELDS(OnnxSpellingSpec, type, since, until, inputs, outputs, attrs, checks, nodes)
SKIFF_SPEC_FIELDS(RewriteSpec, name, stage, match, when, replace, despite_readers)
SKIFF_SPEC_FIELDS(OpSpec, name, family, summary, description, inputs, attrs, outputs, checks,
                  spellings, onnx, body, formula, nodes, stand_in, gradient, rewrites, divisor,
                  view_of, in_place, class_scores, data_dependent_shape, random, side_effects,
                  uses_arrays, internal, epilogue_channels, shape_only, level_step, infer_shapes,
                  foreign)
#undef SKIFF_SPEC_FIELDS

template <class T>
concept SpecStruct = requires(T spec) { FieldsOf(spec); };
template <class T>
concept SpecNumber = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept SpecCode =
    std::is_same_v<T, const ForeignKernels*> || std::is_function_v<std::remove_pointer_t<T>>;

constexpr char kFirstField = 'A';
constexpr char kEndOfStruct = '.';

class SpecPacker {
 public:
  template <class T>
  static std::vector<std::string> Pack(const T& value) {
    SpecPacker packer;
    packer.Put(value);
    return std::move(packer.pieces_);
  }

 private:
  void Append(const auto&... parts) { absl::StrAppend(&pieces_.back(), parts...); }

  void Put(SpecNumber auto number) { Append(static_cast<int64_t>(number), ";"); }
  void Put(double number) { Append(ShortestText(number), ";"); }
  void Put(DataTypeSet dtypes) { Put(std::bit_cast<uint32_t>(dtypes)); }
  void Put(std::string_view text) { Append(text.size(), ":", text); }
  void Put(const WritingSpec* one) { Put(absl::MakeConstSpan(one, one != nullptr ? 1 : 0)); }
  void Put(SpecCode auto /*code*/) {}

  template <class T>
  void Put(absl::Span<const T> list) {
    Append(list.size(), "[");
    for (const T& member : list) {
      if (SpecStruct<T> && depth_ == 1) pieces_.emplace_back();
      Put(member);
    }
  }

  template <SpecStruct T>
  void Put(T spec) {
    T usual{};
    char letter = kFirstField;
    const auto put = [&](const auto& field, const auto& usual_field) {
      if (Pack(field) != Pack(usual_field)) {
        Append(std::string(1, letter));
        this->Put(field);
      }
      ++letter;
    };
    ++depth_;
    std::apply(
        [&](const auto&... fields) {
          std::apply([&](const auto&... usuals) { (put(fields, usuals), ...); }, FieldsOf(usual));
        },
        FieldsOf(spec));
    --depth_;
    Append(std::string(1, kEndOfStruct));
  }

  std::vector<std::string> pieces_ = {""};
  int depth_ = 0;
};

class SpecUnpacker {
 public:
  explicit SpecUnpacker(const char* packed) : next_(packed) {}

  template <SpecStruct T>
  void Take(T& spec) {
    char letter = kFirstField;
    const auto take = [&](auto& field) {
      if (*next_ != letter++) return;
      ++next_;
      this->Take(field);
    };
    std::apply([&](auto&... fields) { (take(fields), ...); }, FieldsOf(spec));
    ++next_;
  }

 private:
  std::string_view Word() {
    const char* start = next_;
    while (*next_ != ';' && *next_ != ':' && *next_ != '[') ++next_;
    return {start, next_++};
  }

  int64_t Integer() {
    int64_t number = 0;
    std::ignore = absl::SimpleAtoi(Word(), &number);
    return number;
  }

  template <SpecNumber T>
  void Take(T& number) {
    number = static_cast<T>(Integer());
  }
  void Take(double& number) { std::ignore = absl::SimpleAtod(Word(), &number); }
  void Take(DataTypeSet& dtypes) {
    dtypes = std::bit_cast<DataTypeSet>(static_cast<uint32_t>(Integer()));
  }
  void Take(std::string_view& text) {
    const int64_t size = Integer();
    text = std::string_view(std::exchange(next_, next_ + size), size);
  }
  void Take(const WritingSpec*& one) {
    absl::Span<const WritingSpec> list;
    Take(list);
    one = list.data();
  }
  void Take(SpecCode auto& /*code*/) {}

  template <class T>
  void Take(absl::Span<const T>& list) {
    const int64_t size = Integer();
    const absl::Span<T> members(new T[size]{}, size);
    for (T& member : members) Take(member);
    list = members;
  }

  const char* next_;
};

}  // namespace

std::vector<std::string> PackSpec(const OpSpec& op) { return SpecPacker::Pack(op); }

OpSpec UnpackSpec(const char* packed, absl::Status (*infer_shapes)(const OpCall& call)) {
  OpSpec op{};
  SpecUnpacker(packed).Take(op);
  op.infer_shapes = infer_shapes;
  return op;
}

}  // namespace skiff
