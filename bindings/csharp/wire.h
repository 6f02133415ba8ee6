// The native half of the C# typemaps. Wire.cs is the other half.
#ifndef SKIFF_BINDINGS_CSHARP_WIRE_H_
#define SKIFF_BINDINGS_CSHARP_WIRE_H_

#include "bindings/encoding.h"
#include "bindings/packer.h"
#include "bindings/types.h"
#include "bindings/unpacker.h"

namespace skiff::bindings {

// An array of `count` elements, whose type both sides know. Text is UTF-8.
struct Slice {
  const void* data;
  int64_t count;
};

// C#'s Scalar, as DecodeScalars reads it.
struct ScalarWords {
  int64_t is_integer;
  int64_t bits;
};

// Keeps the exception that is being handled. C# asks for it after each call, on the same thread.
void RecordFailure() noexcept;

void Read(Slice wire, std::string& text);
void Read(Slice wire, Path& path);
void Read(Slice wire, Strings& texts);
void Read(Slice wire, Ints& ints);
void Read(Slice wire, Floats& floats);
void Read(Slice wire, Bytes& bytes);
void Read(Slice wire, PinnedBytes& memory);
void Read(ScalarWords wire, Scalar& scalar);
void Read(Slice wire, Scalars& scalars);
void Read(const void* wire, OptionalTensor& tensor);
void Read(Slice wire, Tensors& tensors);

template <Packed T>
void Read(Slice wire, T& value) {
  Bytes packet;
  Read(wire, packet);
  if (!packet.empty()) Unpacker(packet).Take(value);
}

// Except for that of a ByteView, each Slice is a copy, which C# must give back to be freed.
int Write(DataType dtype);
Slice Write(const std::string& text);
Slice Write(const Strings& texts);
Slice Write(const Ints& ints);
Slice Write(ByteView bytes);
void* Write(const Tensor& tensor);
Slice Write(const Tensors& tensors);
Slice Write(const TensorGroups& groups);

template <Packed T>
Slice Write(const T& value) {
  Packet packet = Packer::Pack(value);
  const Slice copy = Write(packet.bytes);
  packet.tensors.Complete();
  return copy;
}

template <class T>
void* Write(std::unique_ptr<T>& object) {
  return object.release();
}

// SWIG converts outside a wrapper's try block, so it calls Read and Write through these.
template <class Wire, class T>
[[gnu::noinline]] bool Accept(Wire wire, T& value) noexcept try {
  Read(wire, value);
  return true;
} catch (...) {
  RecordFailure();
  return false;
}

template <class T>
[[gnu::noinline]] auto Deliver(T& value) noexcept -> decltype(Write(value)) try {
  return Write(value);
} catch (...) {
  RecordFailure();
  return {};
}

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_CSHARP_WIRE_H_
