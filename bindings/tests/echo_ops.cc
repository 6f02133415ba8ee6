// The bodies of the ops in schema/, which report what reached them.
#include <iomanip>
#include <new>
#include <sstream>
#include <stdexcept>
#include <type_traits>

#include "skiff/error.h"
#include "skiff/ops.h"

namespace skiff::ops {
namespace {

template <class T>
void Print(std::ostream& text, const T& value) {
  if constexpr (std::is_same_v<T, Scalar>) {
    value.is_integer() ? text << "integer " << value.integer() : text << "real " << value.real();
  } else if constexpr (std::is_enum_v<T>) {
    text << NameOf(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    text << std::quoted(value, '\'', '\'');
  } else if constexpr (requires { value.has_value(); }) {
    value ? Print(text, *value) : void(text << "none");
  } else if constexpr (requires { value.front(); }) {
    text << '[';
    for (int count = 0; const auto& member : value)
      Print(text << (count++ > 0 ? ", " : ""), member);
    text << ']';
  } else {
    text << std::boolalpha << value;
  }
}

template <class... Values>
void PrintLine(std::ostream& text, const Values&... values) {
  (Print(text << "| ", values), ...);
  text << '\n';
}

}  // namespace

SwitchResult Switch(const Tensor& this_, const std::vector<Tensor>& params,
                    const SwitchOptions& options) {
  std::ostringstream text;
  PrintLine(text, this_, params, options.native, options.options_);
  PrintLine(text, options.bool_, options.long_, options.double_, options.call, options.string,
            options.enum_value, options.typeof_);
  PrintLine(text, options.ints, options.floats, options.scalars, options.strings);
  PrintLine(text, options.maybe_bool, options.maybe_int, options.maybe_float, options.maybe_scalar,
            options.maybe_string, options.maybe_enum, options.maybe_dtype);
  const auto bytes = std::as_bytes(std::span(text.view()));
  return {Tensor::FromBytes(DataType::kUint8, bytes, {std::ssize(bytes)}), options.options_,
          params};
}

Tensor Throw(int64_t code, const std::vector<std::string>& words) {
  std::string message;
  for (const std::string& word : words) message += word;
  switch (code - static_cast<int>(ErrorCode::kInternal)) {
    case 1:
      throw std::bad_alloc();
    case 2:
      throw std::logic_error(message);
    case 3:
      throw 0;
    default:
      throw Error(static_cast<ErrorCode>(code), message);
  }
}

}  // namespace skiff::ops
