#include <thread>

#include "absl/strings/str_replace.h"
#include "core/ops/formula.h"
#include "core/ops/registry.h"
#include "tests/support/gradients.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

std::string Elementwise(std::string_view name, std::string_view formula) {
  return absl::StrCat("type: '", name, "'\n", R"(summary: "A test."
type_var { name: "T" allowed: [FLOAT32] }
def { inputs { name: "x" dtype: "T" } outputs { name: "out" dtype: "T" } }
elementwise { expr: ")",
                      formula, "\" }\n");
}

std::string Composite(std::string_view name, std::string_view node) {
  return Replaced(Elementwise(name, "x"), R"(elementwise { expr: "x" })",
                  absl::StrCat("composite { nodes: '", node, "' }"));
}

TEST(AddedSchema, LetsAModelLoadThatCouldNot) {
  const std::string program = absl::StrReplaceAll(ReadAll(SourcePath("tools/demo/pir/digits.json")),
                                                  {{"1.relu", "3.own_relu"}});
  const std::string weights = ReadAll(SourcePath("tools/demo/pir/digits.pdiparams"));
  const auto load = [&] { return Model::FromBytes(BytesOf(program), BytesOf(weights)); };
  EXPECT_TRUE(Fails(load, ErrorCode::kUnimplemented, {"own_relu", "RegisterOps", "LoadOpLibrary"}));
  EXPECT_THAT(RegisterOpText(Elementwise("own_relu", "x > 0 ? x : 0")), ElementsAre("own_relu"));
  EXPECT_TRUE(IsNear(load().Run({Tensor::Load(SourcePath("tools/demo/images.npy"))})[0],
                     Tensor::Load(SourcePath("tools/demo/probabilities.npy"))));
}

TEST(AddedSchema, OfEachBodyRunsAndHasAGradient) {
  for (const std::string name : {"soft_clip", "geglu"}) {
    EXPECT_THAT(RegisterOps(SourcePath("core/examples/" + name + ".pbtxt")), ElementsAre(name));
    EXPECT_TRUE(AgreesWithDifferences([&](const Tensors& x) { return CallOp(name, {{"x", x[0]}}); },
                                      {Random({3, 4})}));
  }
  const Tensor x = Random({5, 1001});
  EXPECT_TRUE(IsNear(CallOp("soft_clip", {{"x", x}})[0], ops::Softsign(x)));
  EXPECT_THAT(DescribeOp("geglu").devices, ElementsAre("cpu", "cuda"));
  EXPECT_THAT(DescribeOp("soft_clip").devices, ElementsAre("cpu"));
}

// A user's schema from before Skiff had the op must go on meaning what it did.
TEST(AddedSchema, TakesTheNameOfANewerBuiltInOpOrFunction) {
  const Tensor x = Random({2, 3});
  for (const std::string name : {"kron", "weigh_labels", "is_float"}) {
    RegisterOpText(Elementwise(name, "-x"));
    RegisterOpText(Composite("calls_" + name, absl::StrCat("out = ", name, "(x)")));
    EXPECT_TRUE(IsSame(CallOp(name, {{"x", x}})[0], ops::Scale(x, {.scale = -1})));
    EXPECT_TRUE(IsSame(CallOp("calls_" + name, {{"x", x}})[0], ops::Scale(x, {.scale = -1})));
  }
  const Tensor scores = Tensor::Of(std::vector<float>{-1, -2}, {1, 2});
  const Tensor label = Tensor::Of(std::vector<int64_t>{1}, {1});
  EXPECT_THAT(AsDoubles(CallOp("nll_loss", {{"x", scores}, {"label", label}})[0]), ElementsAre(2));

  RegisterOpText(Composite("own_det", "out = det(x)"));
  EXPECT_TRUE(Fails([] { RegisterOpText(Elementwise("det", "x")); }, ErrorCode::kInvalidArgument,
                    {"'own_det' calls the built-in 'det'"}));
}

TEST(AddedSchema, IsFusedIfItIsARamp) {
  RegisterOpText(Elementwise("own_clamp", "clamp(2 * x, 0, 1)"));
  const NamedTensors inputs = {{"x", Random({2, 3})}};
  const Model model =
      ScriptedModel({"out = own_clamp(matmul(x, w))"}, inputs, {{"w", Random({3, 4})}});
  EXPECT_THAT(OpsRun(model, inputs), ElementsAre(HasSubstr("+own_clamp")));
}

// Each built-in formula, added again under another name, against its compiled self.
TEST(AddedSchema, GivesTheBitsOfACompiledFormula) {
  for (const OpSpec* op : BuiltInOps()) {
    if (op->body != Body::kElementwise || op->internal) continue;
    const std::string name(op->name);
    const std::string text = OpDefText(name);
    const size_t body = text.find("\nelementwise");
    RegisterOpText(Replaced(text.substr(0, text.find("\n}", body) + 2), name, "twin_" + name));
    for (int i = 0; i < kDataTypeCount; ++i) {
      const auto dtype = static_cast<DataType>(i);
      if (!FormulaDataTypes(*op).contains(dtype)) continue;
      OpArguments arguments;
      for (const OperandSpec& input : op->inputs) {
        Tensor values =
            ops::Scale(Random(arguments.empty() ? Dims{3, 701} : Dims{701}), {.scale = 6});
        if (&input - op->inputs.data() == op->divisor)
          values = ops::Scale(ops::Abs(values), {.bias = 1});
        if (input.type_var == kAbsent) values = ops::Relu(values);
        arguments.emplace(input.name,
                          ops::Cast(values, input.type_var == kAbsent ? DataType::kBool : dtype));
      }
      for (const bool flags : {false, true}) {
        for (const AttrSpec& attr : op->attrs) {
          if (attr.required()) arguments[std::string(attr.name)] = int64_t{1};
          if (attr.kind == AttrKind::kBool) arguments[std::string(attr.name)] = flags;
          if (attr.kind == AttrKind::kEnum)
            arguments[std::string(attr.name)] = std::string(attr.allowed[flags].name);
        }
        const auto compare = [&] {
          EXPECT_TRUE(IsSame(CallOp("twin_" + name, arguments)[0], CallOp(name, arguments)[0]))
              << name << " of " << NameOf(dtype);
        };
        dtype == DataType::kFloat32 ? ForEachInstructionSet(compare) : compare();
      }
    }
  }
}

TEST(AddedSchema, AFolderIsAddedWholeOrNotAtAll) {
  const TempDir folder;
  folder.Write("a.pbtxt", Composite("first_of_two", "out = second_of_two(x)"));
  folder.Write("._a.pbtxt", "\x05\x16\x07");
  folder.Write("b.pbtxt", Elementwise("second_of_two", "x + y"));
  EXPECT_TRUE(Fails([&] { RegisterOps(folder.path()); }, ErrorCode::kInvalidArgument,
                    {"b.pbtxt:5: unknown name 'y'"}));
  EXPECT_EQ(FindOp("first_of_two"), nullptr);
  folder.Write("b.pbtxt",
               "\xEF\xBB\xBF" +
                   absl::StrReplaceAll(Elementwise("second_of_two", "x + 1"), {{"\n", "\r\n"}}));
  for (int time = 0; time < 2; ++time) {
    EXPECT_THAT(RegisterOps(folder.path()), ElementsAre("first_of_two", "second_of_two"));
  }
  EXPECT_THAT(AsDoubles(CallOp("first_of_two", {{"x", ops::Full({1}, 2)}})[0]), ElementsAre(3));
}

TEST(AddedSchema, IsRefusedWithTheCause) {
  RegisterOpText(Elementwise("taken", "x"));
  const std::string sound = Elementwise("refused", "x");
  const std::pair<std::string, std::string> faults[] = {
      {"", "schema:1:"},
      {"type: ", "schema:1:"},
      {Elementwise("taken", "-x"), "already an op 'taken', in family 'added'"},
      {Elementwise("relu", "x"), "already an op 'relu'"},
      {Elementwise("refused", "bit_not(x)"), "'bit_not' does not take float32"},
      {Elementwise("refused", std::string(300, '-') + "x"), "too deeply nested"},
      {Composite("refused", "out = refused(x)"), "made of itself"},
      {Composite("refused", "out = at_least_1d(x)"), "unknown function 'at_least_1d'"},
      {Replaced(sound, R"(elementwise { expr: "x" })", "kernel {}"), "build it as a plug-in"},
      {sound + "legacy { type: 'hard_swish' }", "'hardswish' is also spelled 'hard_swish'"},
      {sound + "traits { view_of: 'x' }", "only a built-in op can have `view_of`"},
      {sound + "gradient { nodes: 'y_grad = out_grad' }", "no node gives 'x_grad'"},
  };
  for (const auto& [text, cause] : faults) {
    EXPECT_TRUE(Fails([&] { RegisterOpText(text); }, ErrorCode::kInvalidArgument, {cause}));
  }
  EXPECT_EQ(FindOp("refused"), nullptr);
  EXPECT_TRUE(Fails([] { RegisterOps("absent.pbtxt"); }, ErrorCode::kNotFound, {"absent.pbtxt"}));
}

TEST(AddedSchema, IsRefusedIfAnExampleDoesNotHold) {
  const auto with = [](std::string_view example) {
    return absl::StrCat(Elementwise("doubled", "2 * x"), "example { input { name: 'x' f: [1, 2] } ",
                        example, " }");
  };
  const std::pair<std::string, std::string> faults[] = {
      {"expect { name: 'out' f: [2, 5] }", "output 'out': element 1 is 4, not 5"},
      {"expect { name: 'out' f: [2, nan] }", "element 1 is 4, not nan"},
      {"expect { name: 'out' f: [2, 4] shape: [2, 1] }", "it is float32[2], not float32[2, 1]"},
      {"expect { name: 'out' i: [2, 4] }", "it is float32[2], not int64[2]"},
      {"expect { name: 'out' f: [2, 4] shape: [3] }", "3"},
      {"error: 'too large'", "not the error 'too large'"}};
  for (const auto& [example, cause] : faults) {
    EXPECT_TRUE(Fails([&] { RegisterOpText(with(example)); }, ErrorCode::kInvalidArgument,
                      {"schema:6: the example does not hold", cause}));
    EXPECT_EQ(FindOp("doubled"), nullptr);
  }
  EXPECT_THAT(RegisterOpText(with("expect { name: 'out' f: [2, 4] }")), ElementsAre("doubled"));
  EXPECT_TRUE(Fails([&] { RegisterOpText(with(faults[0].first)); }, ErrorCode::kInvalidArgument,
                    {faults[0].second}));
}

TEST(AddedSchema, AnExampleMayNeedAnotherOpOfItsFolder) {
  const TempDir folder;
  folder.Write("a.pbtxt", Composite("outer_of_two", "out = inner_of_two(x)") +
                              "example { input { name: 'x' f: 1 } expect { name: 'out' f: 3 } }");
  folder.Write("b.pbtxt", Elementwise("inner_of_two", "x + 1"));
  EXPECT_TRUE(Fails([&] { RegisterOps(folder.path()); }, ErrorCode::kInvalidArgument,
                    {"a.pbtxt:6", "element 0 is 2, not 3"}));
  EXPECT_EQ(FindOp("inner_of_two"), nullptr);
  folder.Write("b.pbtxt", Elementwise("inner_of_two", "x + 2"));
  EXPECT_THAT(RegisterOps(folder.path()), ElementsAre("inner_of_two", "outer_of_two"));
}

TEST(AddedSchema, AnExampleWritesNoFile) {
  const TempDir folder;
  const std::string file = folder.Write("notes", "mine").generic_string();
  const std::string node = absl::StrCat(R"(out = cast(save_combine([x], file_path = \')", file,
                                        R"(\'), dtype = dtype(x)))");
  RegisterOpText(Composite("saving", node) +
                 "example { input { name: 'x' f: 1 } expect { name: 'out' } }");
  EXPECT_EQ(ReadAll(file), "mine");
}

TEST(AddedSchemaConcurrency, ThreadsAddOpsWhileOthersLoad) {
  std::vector<std::jthread> threads(6);
  for (int i = 0; std::jthread& thread : threads) {
    thread = std::jthread([number = i++] {
      for (int round = 0; round < 5; ++round) {
        const std::string name = absl::StrCat("plus_", number / 2, "_", round);
        RegisterOpText(Elementwise(name, absl::StrCat("x + ", round)));
        Model::Load(SourcePath("tools/demo/pir"));
        EXPECT_THAT(AsDoubles(CallOp(name, {{"x", ops::Full({1}, 0)}})[0]), ElementsAre(round));
      }
    });
  }
}

}  // namespace
}  // namespace skiff::testing
