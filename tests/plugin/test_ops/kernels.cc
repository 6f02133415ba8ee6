#include <algorithm>
#include <functional>
#include <sstream>
#include <string>

#include "test_ops_kernels.h"

namespace test_ops {
namespace {

float TotalSize(const AddSizesArgs& args) {
  int64_t total = 0;
  for (const Input& other : args.others) total += other.size();
  return static_cast<float>(total * *args.factor.data<int64_t>());
}

class Printer {
 public:
  std::string Print(const auto&... values) {
    ((Put(values), text_ << ';'), ...);
    return text_.str();
  }

 private:
  void Put(const auto& value) { text_ << value; }
  void Put(Word word) { text_ << NameOf(word); }
  void Put(skiff::DataType dtype) { text_ << "dtype " << static_cast<int>(dtype); }
  void Put(const Input& tensor) { text_ << "size " << tensor.size(); }
  void Put(skiff::Scalar number) {
    number.is_integer() ? Put(number.integer()) : Put(number.real());
  }

  template <class T>
  void Put(const std::optional<T>& value) {
    value ? Put(*value) : Put("none");
  }

  template <class T>
  void Put(const std::vector<T>& list) {
    for (const T& member : list) Put(member), Put(',');
  }

  std::ostringstream text_;
};

std::string TextOf(const SwitchArgs& a) {
  return Printer().Print(a.this_, a.params, a.native, a.options_, a.bool_, a.long_, a.double_,
                         a.call, a.string, a.enum_value, a.typeof_, a.ints, a.floats, a.scalars,
                         a.strings, a.maybe_bool, a.maybe_int, a.maybe_float, a.maybe_scalar,
                         a.maybe_string, a.maybe_enum, a.maybe_dtype);
}

}  // namespace

void SwitchShape(const SwitchArgs& args) {
  args.class_.SetShape({std::ssize(TextOf(args))});
  args.close[0].SetShape({0});
  args.out[0].SetShape({0, 2});
}

void SwitchCpu(CpuContext& /*context*/, const SwitchArgs& args) {
  std::ranges::copy(TextOf(args), args.class_.data<uint8_t>());
}

void PositivesShape(const PositivesArgs& /*args*/) {}

void PositivesCpu(CpuContext& context, const PositivesArgs& args) {
  const float* x = args.x.data<float>();
  float* kept = context.Scratch<float>(args.x.size());
  const int64_t count =
      std::copy_if(x, x + args.x.size(), kept, [](float v) { return v > 0; }) - kept;
  args.out.SetShape({count});
  std::copy_n(kept, count, args.out.data<float>());
}

void AddSizesCpu(CpuContext& context, const AddSizesArgs& args) {
  const float total = TotalSize(args);
  const float* x = args.x.data<float>();
  float* out = args.out.data<float>();
  *args.in_place.data<bool>() = x == out;
  context.ParallelFor(args.x.size(), 1, [&](int64_t i) { out[i] = x[i] + total; });
}

// For the stand-in GPU of tests/cuda, whose stream is a list of work.
void AddSizesCuda(CudaContext& context, const AddSizesArgs& args) {
  float* total = context.Scratch<float>(1);
  auto& work = *static_cast<std::vector<std::function<void()>>*>(context.stream());
  work.emplace_back([total, value = TotalSize(args)] { *total = value; });
  work.emplace_back([total, x = args.x.data<float>(), out = args.out.data<float>(),
                     flag = args.in_place.data<bool>(), size = args.x.size()] {
    std::transform(x, x + size, out, [&](float value) { return value + *total; });
    *flag = false;
  });
}

void MisbehaveShape(const MisbehaveArgs& args) {
  if (args.how == Misdeed::kEarlyRead) args.x.data<float>();
  if (args.how == Misdeed::kWrongRank) args.out.SetShape({1, 1});
  if (args.how == Misdeed::kNegativeSize) args.out.SetShape({-3});
  if (args.how != Misdeed::kNoShape) args.out.SetShape({1});
}

void MisbehaveCpu(CpuContext& context, const MisbehaveArgs& args) {
  if (args.how == Misdeed::kInvalid) throw std::invalid_argument("x is \x1b wrong");
  if (args.how == Misdeed::kLogic) throw std::logic_error("out of order");
  if (args.how == Misdeed::kInteger) throw 7;
  if (args.how == Misdeed::kWrongDtype) args.x.data<double>();
  if (args.how == Misdeed::kGreedy) context.Scratch<float>(size_t{1} << 50);
  if (args.how == Misdeed::kLateShape) args.out.SetShape({1000});
  context.ParallelFor(64, 1'000'000, [&](int64_t i) {
    if (args.how == Misdeed::kInTask && i == 63) throw std::runtime_error("task 63 failed");
  });
  *args.out.data<float>() = 1;
}

}  // namespace test_ops
