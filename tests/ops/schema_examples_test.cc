// Runs the examples of every schema.
#include "core/api/op_functions.h"
#include "core/ops/registry.h"
#include "schema/op_def.pb.h"
#include "tests/support/testing.h"
#include "tools/opgen/catalog.h"
#include "tools/opgen/schema_file.h"

namespace skiff::testing {
namespace {

using Value = schema::Example::Value;

template <class T>
std::vector<T> ToVector(const auto& repeated) {
  return {repeated.begin(), repeated.end()};
}

Tensor TensorOf(const Value& value) {
  Dims shape = ToVector<int64_t>(value.shape());
  if (shape.empty() && !value.scalar()) shape = {value.f_size() + value.i_size() + value.b_size()};
  DataType dtype = !value.b().empty()   ? DataType::kBool
                   : !value.i().empty() ? DataType::kInt64
                                        : DataType::kFloat32;
  if (value.has_dtype()) dtype = static_cast<DataType>(value.dtype());
  if (!value.f().empty()) return ops::Cast(Tensor::Of(ToVector<double>(value.f()), shape), dtype);
  return ops::Cast(
      Tensor::Of(value.b().empty() ? ToVector<int64_t>(value.i()) : ToVector<int64_t>(value.b()),
                 shape),
      dtype);
}

// The checker turns a list of one into a single value where it must.
OpArgument AttributeOf(const Value& value) {
  if (!value.s().empty()) return value.s(0);
  if (!value.f().empty()) return ToVector<double>(value.f());
  return value.b().empty() ? ToVector<int64_t>(value.i()) : ToVector<int64_t>(value.b());
}

std::vector<Tensor> TensorsNamed(const auto& values, std::string_view name) {
  std::vector<Tensor> tensors;
  for (const Value& value : values) {
    if (value.name() == name) tensors.push_back(TensorOf(value));
  }
  return tensors;
}

void RunExample(const OpSpec& op, const schema::Example& example) {
  std::vector<NamedArgument> arguments;
  for (const OperandSpec& input : op.inputs)
    arguments.emplace_back(input.name, TensorsNamed(example.input(), input.name));
  for (const Value& attr : example.attr()) arguments.emplace_back(attr.name(), AttributeOf(attr));
  if (example.has_error()) {
    EXPECT_TRUE(Fails([&] { CallOpGrouped(op, arguments); }, ErrorCode::kInvalidArgument,
                      {example.error()}));
    return;
  }
  const auto results = CallOpGrouped(op, arguments);
  for (size_t i = 0; i < op.outputs.size(); ++i) {
    const std::vector<Tensor> wanted = TensorsNamed(example.expect(), op.outputs[i].name);
    if (wanted.empty()) continue;
    ASSERT_EQ(results[i].size(), wanted.size());
    for (size_t j = 0; j < wanted.size(); ++j)
      EXPECT_TRUE(IsNear(results[i][j], wanted[j])) << op.outputs[i].name;
  }
}

using SchemaExamples = ::testing::TestWithParam<std::filesystem::path>;

TEST_P(SchemaExamples, Hold) {
  schema::OpDef def;
  google::protobuf::TextFormat::ParseInfoTree tree;
  ASSERT_TRUE(opgen::ParseSchemaFile(GetParam(), def, tree).ok());
  const OpSpec* op = FindOp(def.type());
  ASSERT_NE(op, nullptr);
  ASSERT_FALSE(def.example().empty());
  ForEachInstructionSet([&] {
    for (const schema::Example& example : def.example()) RunExample(*op, example);
  });
}

INSTANTIATE_TEST_SUITE_P(Ops, SchemaExamples,
                         ::testing::ValuesIn(opgen::FindSchemaFiles(SourcePath("schema"))),
                         [](const auto& info) { return info.param.stem().string(); });

}  // namespace
}  // namespace skiff::testing
