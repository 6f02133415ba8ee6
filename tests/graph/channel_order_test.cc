#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// The error of a model in which `c` is a convolution of `x`, of shape [1, 4, 6, 7], and `d` one of
// `y`, of shape [1, 4, 8, 9].
std::string ErrorOf(const std::string& node, bool optimize) {
  const NamedTensors inputs = {{"x", Random({1, 3, 6, 7})}, {"y", Random({1, 3, 8, 9})}};
  const Model model = ScriptedModel({"c = conv2d(x, w)", "d = conv2d(y, w)", "out = " + node},
                                    inputs, {{"w", Random({4, 3, 1, 1})}}, {.optimize = optimize});
  try {
    model.Run(InputsOf(inputs));
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(ChannelOrder, ErrorsGiveShapesAsTheModelHasThem) {
  const std::pair<std::string, std::string> faults[] = {
      {"conv2d(c, w)", "on float32[1, 4, 6, 7], float32[4, 3, 1, 1]: the image has 4 channels"},
      {"conv2d_transpose(x, w)", "on float32[1, 3, 6, 7], float32[4, 3, 1, 1]"},
      {"maxout(c, groups = 3)", "on float32[1, 4, 6, 7]"},
      {"conv2d(x, w, data_format = 'NHWC')", "on float32[1, 3, 6, 7]"},
      {"conv2d(transpose(c, perm = [0, 2, 3, 1]), w, data_format = 'NHWC')",
       "on float32[1, 6, 7, 4]"},
      {"add(c, d)", "shapes [1, 4, 6, 7] and [1, 4, 8, 9] do not broadcast"}};
  for (const auto& [node, words] : faults) {
    for (const bool optimize : {false, true})
      EXPECT_THAT(ErrorOf(node, optimize), HasSubstr(words));
  }
  EXPECT_THAT(ErrorOf("add(c, d)", /*optimize=*/true),
              AllOf(HasSubstr("conv2d+add"), HasSubstr("on float32[1, 3, 6, 7]"),
                    HasSubstr("float32[1, 4, 8, 9]:")));
}

TEST(ChannelOrder, AnOpThatIsMovedFailsInTheSameWords) {
  for (const char* node :
       {"multiply(c, d)", "multiply(c, y)", "concat([c, d], axis = 1)", "concat([c, d], axis = 3)",
        "split_with_num(c, num = 3, axis = 1)", "pixel_shuffle(c, upscale_factor = 3)",
        "pixel_unshuffle(c, downscale_factor = 2)", "channel_shuffle(c, groups = 3)",
        "pool2d(c, kernel_size = [9, 9], strides = [1, 1])"}) {
    const std::string plain = ErrorOf(node, /*optimize=*/false);
    EXPECT_THAT(plain, HasSubstr("float32[1, 4, 6, 7]"));
    EXPECT_EQ(ErrorOf(node, /*optimize=*/true), plain);
  }
}

}  // namespace
}  // namespace skiff::testing
