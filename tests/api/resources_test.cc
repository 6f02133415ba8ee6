#include <optional>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

constexpr int64_t kMegabyte = 1 << 20;

// What an object holds. The test fails unless all of that goes with the object.
Resources HeldBy(const auto& make) {
  make();  // The first may fill tables that last.
  const Resources before = ResourcesHeld();
  Resources during;
  {
    const auto object = make();
    during = ResourcesHeld();
  }
  EXPECT_EQ(ResourcesHeld().bytes, before.bytes);
  EXPECT_EQ(ResourcesHeld().files, before.files);
  return {during.bytes - before.bytes, during.files - before.files};
}

auto IsAbout(int64_t bytes) { return AllOf(::testing::Ge(bytes), ::testing::Le(bytes * 5 / 4)); }

Tensor Megabyte() { return Tensor::Allocate(DataType::kFloat32, {512, 512}); }

TEST(ResourcesHeld, CountsElementsOnceHoweverManyShareThem) {
  EXPECT_THAT(HeldBy(Megabyte).bytes, IsAbout(kMegabyte));
  const auto scope_of_two = [] {
    Scope scope;
    scope.Set("a", Megabyte());
    scope.Set("b", scope.GetTensor("a"));
    return scope;
  };
  EXPECT_THAT(HeldBy(scope_of_two).bytes, IsAbout(kMegabyte));
}

TEST(ResourcesHeld, CountsWhatATensorWraps) {
  std::vector<std::byte> memory(kMegabyte);
  const auto wrap = [&] {
    return Tensor::WrapBytes(DataType::kUint8, std::span(memory), {kMegabyte});
  };
  EXPECT_THAT(HeldBy(wrap).bytes, IsAbout(kMegabyte));
}

TEST(ResourcesHeld, CountsWeightsAndWorkingMemory) {
  const auto build = [] {
    GraphBuilder graph;
    const Tensor x = graph.Input("x", DataType::kFloat32, {-1, 512});
    return graph.Build({{"y", ops::Sum(ops::Matmul(x, Megabyte()))}}, {.keep_source = false});
  };
  EXPECT_THAT(HeldBy(build).bytes, IsAbout(kMegabyte));

  const Model model = build();
  const int64_t idle = ResourcesHeld().bytes;
  model.Run({Tensor::Allocate(DataType::kFloat32, {4 * 512, 512})});
  EXPECT_GE(ResourcesHeld().bytes - idle, 4 * kMegabyte);
  model.ReleaseIdleMemory();
  EXPECT_EQ(ResourcesHeld().bytes, idle);
}

TEST(ResourcesHeld, CountsTheFilesThatAModelKeepsOpen) {
  for (const char* path : {"tools/demo/pir", "tools/demo/pdmodel"}) {
    const int64_t closed = OpenFiles();
    const auto load = [&] { return Model::Load(SourcePath(path)); };
    const Model model = load();
    EXPECT_EQ(HeldBy(load).files, OpenFiles() - closed);
    EXPECT_EQ(HeldBy([&] { return Model::Load(SourcePath(path), {.keep_source = false}); }).files,
              0);

    // These keep the files of a model that is gone.
    const std::string name = model.parameters()[0].name;
    EXPECT_EQ(HeldBy([&] { return load().WithParameters({{name, model.Parameter(name)}}); }).files,
              2);
    const auto build = [&] {
      GraphBuilder graph;
      const Outputs outputs = load().Run({graph.Input("x", DataType::kFloat32, {-1, 1, 8, 8})});
      return graph.Build({{"y", outputs[0]}});
    };
    EXPECT_EQ(HeldBy(build).files, 2);
  }
}

TEST(ResourcesHeld, CountsTheCopyOfAModelsBytes) {
  const std::string program = ReadAll(SourcePath("tools/demo/pir/digits.json"));
  const std::string weights = ReadAll(SourcePath("tools/demo/pir/digits.pdiparams"));
  const auto held = [&](bool keep_source) {
    return HeldBy([&] {
      return Model::FromBytes(BytesOf(program), BytesOf(weights), {.keep_source = keep_source});
    });
  };
  EXPECT_EQ(held(true).bytes - held(false).bytes, std::ssize(program + weights));
  EXPECT_EQ(held(true).files, 0);
}

TEST(ResourcesHeld, EstimatesWhatHasNoElements) {
  constexpr int kCount = 1000;
  const auto vocabulary = [] {
    Vocabulary words;
    for (int id = 0; id < kCount; ++id) words[std::to_string(id) + std::string(1000, 'a')] = id;
    Scope scope;
    scope.Set("words", std::move(words));
    return scope;
  };
  EXPECT_THAT(HeldBy(vocabulary).bytes, IsAbout(int64_t{kCount} * 1000));
  const auto graph = [] {
    Tensor x = GraphBuilder().Input("x", DataType::kFloat32, {1});
    for (int i = 0; i < kCount; ++i) x = ops::Exp(x);
    return x;
  };
  EXPECT_GT(HeldBy(graph).bytes, kCount * 500);
  EXPECT_GT(HeldBy([] { return Scope(); }).bytes, 0);
  EXPECT_GT(HeldBy([] { return Operator({"exp", {{"x", {"a"}}}, {{"out", {"b"}}}}); }).bytes, 0);
}

}  // namespace
}  // namespace skiff::testing
