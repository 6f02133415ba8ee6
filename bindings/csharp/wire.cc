#include "bindings/csharp/wire.h"

#include <algorithm>
#include <array>
#include <utility>

#include "skiff/version.h"

namespace skiff::bindings {
namespace {

struct Failure {
  Error error;
  // A taken failure is kept, because C# has yet to copy its message.
  bool taken = false;
};

thread_local std::optional<Failure> failure;

template <class T>
std::span<const T> ElementsOf(Slice wire) {
  return {static_cast<const T*>(wire.data), static_cast<size_t>(wire.count)};
}

template <class Container>
void Assign(Slice wire, Container& values) {
  const auto elements = ElementsOf<typename Container::value_type>(wire);
  values.assign(elements.begin(), elements.end());
}

template <class Container>
Slice CopyOf(const Container& values) {
  using T = typename Container::value_type;
  auto* copy = static_cast<T*>(::operator new(values.size() * sizeof(T)));
  std::uninitialized_copy(values.begin(), values.end(), copy);
  return {copy, std::ssize(values)};
}

Slice ViewOf(std::string_view text) { return {std::to_address(text.begin()), std::ssize(text)}; }

Slice HandOver(Handover handover) {
  const Slice addresses = CopyOf(handover.addresses());
  handover.Complete();
  return addresses;
}

}  // namespace

void RecordFailure() noexcept { failure = Failure{CurrentError()}; }

// The message of the last call's failure, valid until the next; a count of -1 if it succeeded.
extern "C" SKIFF_API Slice CSharp_Skiff_TakeFailure(int* code) {
  if (!failure || std::exchange(failure->taken, true)) return {nullptr, -1};
  *code = static_cast<int>(failure->error.code());
  return ViewOf(failure->error.what());
}

extern "C" SKIFF_API void CSharp_Skiff_FreeCopy(void* data) { ::operator delete(data); }

// An assembly of any version may call this, so it never changes.
extern "C" SKIFF_API Slice CSharp_Skiff_BindingVersion() { return ViewOf(Version()); }

void Read(Slice wire, std::string& text) { Assign(wire, text); }

void Read(Slice wire, Path& path) {
  const auto utf8 = ElementsOf<char>(wire);
  path = DecodePath({utf8.begin(), utf8.end()});
}

void Read(Slice wire, Strings& texts) {
  for (const Slice text : ElementsOf<Slice>(wire)) Assign(text, texts.emplace_back());
}

void Read(Slice wire, Ints& ints) { Assign(wire, ints); }
void Read(Slice wire, Floats& floats) { Assign(wire, floats); }
void Read(Slice wire, Bytes& bytes) { bytes = ElementsOf<std::byte>(wire); }

void Read(Slice wire, PinnedBytes& memory) {
  const Bytes bytes = ElementsOf<std::byte>(wire);
  memory.bytes = {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

void Read(ScalarWords wire, Scalar& scalar) {
  scalar = DecodeScalars(std::array{wire.is_integer, wire.bits}).at(0);
}

void Read(Slice wire, Scalars& scalars) {
  scalars = DecodeScalars(ElementsOf<int64_t>({wire.data, 2 * wire.count}));
}

void Read(const void* wire, OptionalTensor& tensor) {
  if (wire != nullptr) tensor = *static_cast<const Tensor*>(wire);
}

void Read(Slice wire, Tensors& tensors) { tensors = DecodeTensors(ElementsOf<int64_t>(wire)); }

int Write(DataType dtype) { return static_cast<int>(dtype); }
Slice Write(const std::string& text) { return CopyOf(text); }
Slice Write(const Ints& ints) { return CopyOf(ints); }
Slice Write(ByteView bytes) { return {bytes.data(), std::ssize(bytes)}; }
void* Write(const Tensor& tensor) { return new Tensor(tensor); }
Slice Write(const Tensors& tensors) { return HandOver(Handover(tensors)); }
Slice Write(const TensorGroups& groups) { return HandOver(Handover(groups)); }

// One block holds a Slice for each text, and then their characters.
Slice Write(const Strings& texts) {
  size_t size = texts.size() * sizeof(Slice);
  for (const std::string& text : texts) size += text.size();
  auto* slices = static_cast<Slice*>(::operator new(size));
  auto* next = reinterpret_cast<char*>(slices + texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    slices[i] = {next, std::ssize(texts[i])};
    next = std::ranges::copy(texts[i], next).out;
  }
  return {slices, std::ssize(texts)};
}

}  // namespace skiff::bindings
