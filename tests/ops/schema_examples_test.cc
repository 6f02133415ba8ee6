// Runs the examples of every schema.
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "core/api/examples.h"
#include "core/ops/derivative.h"
#include "core/ops/registry.h"
#include "core/schema/catalog.h"
#include "core/schema/schema_file.h"
#include "schema/op_def.pb.h"
#include "tests/support/gradients.h"

namespace skiff::testing {
namespace {

using Value = schema::Example::Value;

// Puts the example's inputs in `scope`, and names a variable for each tensor that it expects.
OpDesc Describe(const OpSpec& op, const schema::Example& example, Scope& scope) {
  OpDesc desc{std::string(op.name)};
  for (int i = 0; i < example.input_size(); ++i) {
    scope.Set(desc.inputs[example.input(i).name()].emplace_back(absl::StrCat("in", i)),
              TensorOf(example.input(i)));
  }
  for (int i = 0; i < example.expect_size(); ++i)
    desc.outputs[example.expect(i).name()].push_back(absl::StrCat(i));
  for (const Value& attr : example.attr()) {
    const auto set = [&]<class T>(const T& value) {
      if constexpr (std::is_constructible_v<Attribute, T>) desc.attributes[attr.name()] = value;
    };
    std::visit(set, AttributeOf(attr));
  }
  return desc;
}

// Makes one change to an example, of a kind that a damaged file or a careless caller might.
class Disturber {
 public:
  void Disturb(const OpSpec& op, schema::Example& example) {
    if (!op.attrs.empty() && (example.input().empty() || Below(2) == 0)) {
      ChangeAttribute(op.attrs[Below(op.attrs.size())], example);
    } else if (!example.input().empty()) {
      Value& input = *example.mutable_input(Below(example.input_size()));
      Below(2) == 0 ? Reshape(input) : ChangeElement(input);
    }
  }

 private:
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

  int64_t Integer() {
    constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
    constexpr std::array<int64_t, 10> kChoices = {-kMost - 1, -7, -2, -1, 0, 1, 2, 3, 7, kMost};
    return kChoices[Below(kChoices.size())];
  }

  double Real() {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const std::array choices = {std::nan(""), kInfinity, -kInfinity, 1e30, -1e30, 0.0, -1.5, 0.5};
    return choices[Below(choices.size())];
  }

  void ChangeElement(Value& value) {
    if (!value.i().empty()) value.set_i(Below(value.i_size()), Integer());
    if (!value.f().empty()) value.set_f(Below(value.f_size()), Real());
  }

  void Reshape(Value& input) {
    const Tensor old = TensorOf(input);
    const std::vector<double> elements = AsDoubles(old);
    Dims shape = ShapeOf(old);
    const int change = shape.empty() ? 0 : Below(5);
    if (change == 0) shape.push_back(1 + Below(2));
    if (change == 1) shape.pop_back();
    if (change > 1) shape[Below(shape.size())] = Below(4);
    const std::string name = input.name();
    input.Clear();
    input.set_name(name);
    input.set_dtype(static_cast<schema::DataType>(old.dtype()));
    input.set_scalar(shape.empty());
    input.mutable_shape()->Assign(shape.begin(), shape.end());
    for (int64_t i = 0; i < ElementCount(shape); ++i) {
      input.add_f(elements.empty() ? 0 : elements[i % elements.size()]);
    }
  }

  void ChangeAttribute(const AttrSpec& attr, schema::Example& example) {
    auto& attrs = *example.mutable_attr();
    const auto found =
        std::ranges::find_if(attrs, [&](const Value& value) { return value.name() == attr.name; });
    Value& value = found != attrs.end() ? *found : *attrs.Add();
    value.set_name(std::string(attr.name));
    if (!attr.allowed.empty()) {
      value.clear_s();
      value.add_s(std::string(attr.allowed[Below(attr.allowed.size())].name));
    } else if (value.i_size() + value.f_size() > 0 && Below(4) > 0) {
      ChangeElement(value);
    } else {
      const bool is_real = attr.kind == AttrKind::kFloat || attr.kind == AttrKind::kFloats;
      const int64_t count = attr.lengths.empty() ? 1 : attr.lengths[Below(attr.lengths.size())];
      for (int64_t i = 0; i < count; ++i) is_real ? value.add_f(Real()) : value.add_i(Integer());
    }
  }

  std::mt19937 random_;
};

class SchemaExamples : public ::testing::TestWithParam<std::filesystem::path> {
 protected:
  void SetUp() override {
    google::protobuf::TextFormat::ParseInfoTree tree;
    ASSERT_TRUE(ParseSchema(GetParam().string(), ReadAll(GetParam()), def_, tree).ok());
    op_ = FindOp(def_.type());
    ASSERT_NE(op_, nullptr);
    ASSERT_FALSE(def_.example().empty());
  }

  schema::OpDef def_;
  const OpSpec* op_ = nullptr;
};

TEST_P(SchemaExamples, Hold) {
  ForEachInstructionSet([&] {
    for (const schema::Example& example : def_.example())
      EXPECT_EQ(CheckExample(*op_, example), absl::OkStatus());
  });
}

// A shape rule that reads elements, where its schema does not say so, finds a null pointer here.
TEST_P(SchemaExamples, HoldForOperators) {
  // An Operator takes what the examples of the file ops spell out from the variables themselves.
  if (op_->internal || op_->side_effects) return;
  for (const schema::Example& example : def_.example()) {
    if (example.has_error()) continue;
    Scope scope;
    const Operator op(Describe(*op_, example, scope));
    const std::vector<TensorInfo> infos = op.InferShapes(scope);
    op.Run(scope);
    ASSERT_EQ(infos.size(), example.expect().size());
    for (const TensorInfo& info : infos) {
      const Tensor wanted = TensorOf(example.expect(std::stoi(info.name)));
      EXPECT_EQ(info.dtype, wanted.dtype());
      EXPECT_EQ(info.shape, ShapeOf(wanted));
      EXPECT_TRUE(IsNear(scope.GetTensor(info.name), wanted));
    }
  }
}

TEST_P(SchemaExamples, AreAllThatTheRegistryLeavesOut) {
  schema::OpDef given;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(OpDefText(def_.type()), &given));
  def_.clear_example();
  EXPECT_EQ(given.SerializeAsString(), def_.SerializeAsString());
}

// Under the sanitizers, this tests that each op checks all that its kernel relies on.
TEST_P(SchemaExamples, GiveAResultOrAnErrorWhenDisturbed) {
  Disturber disturber;
  for (int trial = 0; trial < 300; ++trial) {
    schema::Example example = def_.example(trial % def_.example_size());
    for (int change = 0; change <= trial % 3; ++change) disturber.Disturb(*op_, example);
    try {
      Invoke(*op_, ArgumentsOf(*op_, example));
    } catch (const Error& error) {
      EXPECT_NE(error.code(), ErrorCode::kInternal) << error.what();
    }
  }
}

// Near the example's own inputs, which often lie on a corner, and in float64 if the op takes that.
Tensor Nudged(const Tensor& tensor, const OperandSpec& input) {
  if (!IsFloat(tensor.dtype())) return tensor;
  const Tensor values = ops::Cast(tensor, DataType::kFloat32);
  const Tensor offsets = ops::Scale(Random(ShapeOf(tensor)), {.scale = 0.02, .bias = 0.07});
  const Tensor moved = ops::Add(ops::Where(ops::Isfinite(values), values, offsets), offsets);
  return input.dtypes.contains(DataType::kFloat64) ? ops::Cast(moved, DataType::kFloat64) : moved;
}

// Composites are left to the ops that they are made of.
TEST_P(SchemaExamples, HaveGradientsThatAgreeWithDifferences) {
  if (const std::string_view note = GradientNote(*op_);
      note == "none" || note == "that of its parts")
    return;
  for (const schema::Example& example : def_.example()) {
    if (example.has_error()) continue;
    Tensors inputs;
    for (const Value& value : example.input()) {
      const OperandSpec& input = op_->inputs[IndexOf(op_->inputs, value.name())];
      const bool could_be_float =
          input.type_var == op_->outputs[0].type_var || &input == &op_->inputs[0];
      const Tensor tensor = TensorOf(value);
      inputs.push_back(Nudged(could_be_float && input.dtypes.contains(DataType::kFloat32)
                                  ? ops::Cast(tensor, DataType::kFloat32)
                                  : tensor,
                              input));
    }
    const auto call = [&](const Tensors& tensors) {
      std::vector<NamedArgument> arguments = ArgumentsOf(*op_, example);
      for (size_t i = 0; i < op_->inputs.size(); ++i) arguments[i].second = Tensors();
      for (size_t i = 0; const Value& value : example.input()) {
        std::get<Tensors>(arguments[IndexOf(op_->inputs, value.name())].second)
            .push_back(tensors[i++]);
      }
      Tensors results;
      for (const Tensors& output : Invoke(*op_, arguments)) {
        for (const Tensor& result : output)
          results.push_back(ops::Cast(result, DataType::kFloat64));
      }
      return results;
    };
    // An example may show what the op gives outside its domain.
    if (AsDoubles(ops::All(ops::Isfinite(call(inputs)[0])))[0] == 0) {
      for (Tensor& input : inputs) input = ops::Abs(input);
    }
    EXPECT_TRUE(AgreesWithDifferences(call, inputs));
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, SchemaExamples,
                         ::testing::ValuesIn(FindSchemaFiles(SourcePath("schema/ops")).value()),
                         [](const auto& info) { return info.param.stem().string(); });

}  // namespace
}  // namespace skiff::testing
