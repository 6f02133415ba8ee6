// The native half of the Java typemaps. Wire.java is the other half.
#ifndef SKIFF_BINDINGS_JAVA_WIRE_H_
#define SKIFF_BINDINGS_JAVA_WIRE_H_

#include <jni.h>

#include "bindings/encoding.h"
#include "bindings/packer.h"
#include "bindings/types.h"
#include "bindings/unpacker.h"

namespace skiff::bindings {

using BufferStart = const void*;

// Makes the C++ exception that is being handled a pending Java one, unless one is pending already.
void RaiseInJava(JNIEnv* env) noexcept;

// Text crosses as UTF-8 in byte arrays, since JNI's own strings use a modified form of it.
void Read(JNIEnv* env, jbyteArray wire, std::string& text);
void Read(JNIEnv* env, jbyteArray wire, Path& path);
void Read(JNIEnv* env, jobjectArray wire, Strings& texts);
void Read(JNIEnv* env, jlongArray wire, Ints& ints);
void Read(JNIEnv* env, jdoubleArray wire, Floats& floats);
void Read(JNIEnv* env, jlongArray wire, Scalar& scalar);
void Read(JNIEnv* env, jlongArray wire, Scalars& scalars);
void Read(JNIEnv* env, jlongArray wire, PinnedBytes& memory);
void Read(JNIEnv* env, jlong wire, OptionalTensor& tensor);
void Read(JNIEnv* env, jlongArray wire, Tensors& tensors);

template <Packed T>
void Read(JNIEnv* env, jbyteArray wire, T& value) {
  if (wire == nullptr) return;
  std::string packet;
  Read(env, wire, packet);
  Unpacker(std::as_bytes(std::span(packet))).Take(value);
}

jint Write(JNIEnv* env, DataType dtype);
jbyteArray Write(JNIEnv* env, std::string_view text);
jobjectArray Write(JNIEnv* env, const Strings& texts);
jlongArray Write(JNIEnv* env, const Ints& ints);
jobject Write(JNIEnv* env, ByteView bytes);
jlong Write(JNIEnv* env, const Tensor& tensor);
jlongArray Write(JNIEnv* env, const Tensors& tensors);
jlongArray Write(JNIEnv* env, const TensorGroups& groups);

template <Packed T>
jbyteArray Write(JNIEnv* env, const T& value) {
  Packet packet = Packer::Pack(value);
  jbyteArray array = Write(env, packet.bytes);
  packet.tensors.Complete();
  return array;
}

template <class T>
jlong Write(JNIEnv* /*env*/, std::unique_ptr<T>& object) {
  return AddressOf(object.release());
}

// SWIG converts outside a wrapper's try block, so it calls Read and Write through these.
template <class Wire, class T>
[[gnu::noinline]] bool Accept(JNIEnv* env, Wire wire, T& value) noexcept try {
  Read(env, wire, value);
  return true;
} catch (...) {
  RaiseInJava(env);
  return false;
}

template <class T>
[[gnu::noinline]] auto Deliver(JNIEnv* env, T& value) noexcept -> decltype(Write(env, value)) try {
  return Write(env, value);
} catch (...) {
  RaiseInJava(env);
  return {};
}

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_JAVA_WIRE_H_
