// What a spelling learns from the declarations of a file's variables.
#include "core/compile/fold_constants.h"
#include "core/formats/paddle/export/save_model.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using ::testing::Not;

TEST(Spellings, APdmodelDeclaresItsArraysAndSlicesThemLikeTensors) {
  const NamedTensors inputs = {{"x", Random({2, 3})}};
  const std::vector<std::string> script = {
      "empty = create_array(dtype = 'float32')", "one = array_write(empty, exp(x), i = 0)",
      "two = array_write(one, x, i = 1)",
      "last = array_read(slice_array(two, starts = 1, ends = 2), i = 0)",
      "out = slice(last, axes = [0], starts = [1], ends = [2])"};
  const TempDir folder;
  const std::filesystem::path program = folder.path() / "m.pdmodel";
  ASSERT_EQ(SaveGraph(ScriptedGraph(script, inputs, {}), {}, {}, folder.path() / "m",
                      {.format = ModelFormat::kPdmodel}, FoldConstants),
            absl::OkStatus());
  for (const char* implicit : {"create_array", "slice_array", "Array"}) {
    EXPECT_THAT(ReadAll(program), Not(HasSubstr(implicit)));
  }

  std::vector<std::string> slices;
  for (const OpUse& use : Inspect(program).ops) {
    if (use.name == "slice") slices.push_back(use.schema);
  }
  EXPECT_THAT(slices, ElementsAre("slice", "slice_array"));
  EXPECT_TRUE(IsSame(Model::Load(program).Run(InputsOf(inputs))[0],
                     ScriptedModel(script, inputs, {}).Run(InputsOf(inputs))[0]));
}

TEST(Spellings, OnlyOneDeclaresArrays) {
  const std::string schema = R"(
      type: "own_array" summary: "A test." type_var { name: "T" allowed: [FLOAT32] }
      def { inputs { name: "x" dtype: "T" } outputs { name: "out" dtype: "T" } }
      elementwise { expr: "x" })";
  EXPECT_TRUE(Fails([&] { RegisterOpText(schema + " legacy { declares_array: true }"); },
                    ErrorCode::kInvalidArgument, {"'create_array' already has"}));
  EXPECT_TRUE(Fails([&] { RegisterOpText(schema + " pir { declares_array: true }"); },
                    ErrorCode::kInvalidArgument, {"only a legacy spelling"}));
}

}  // namespace
}  // namespace skiff::testing
