#include "bindings/java/wire.h"

#include <new>

namespace skiff::bindings {
namespace {

// JNI gives null when it cannot make an object, and leaves its own error pending.
template <class Reference>
Reference Made(Reference object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

Ints WordsOf(JNIEnv* env, jlongArray wire) {
  Ints words;
  Read(env, wire, words);
  return words;
}

jlongArray HandOver(JNIEnv* env, Handover handover) {
  jlongArray addresses = Write(env, handover.addresses());
  handover.Complete();
  return addresses;
}

void Throw(JNIEnv* env, const Error& error) {
  // Looked up each time, and so always in the class loader of the caller.
  jclass type = Made(env->FindClass("dev/skiff/SkiffException"));
  jmethodID factory =
      Made(env->GetStaticMethodID(type, "fromNative", "(I[B)Ldev/skiff/SkiffException;"));
  jbyteArray message = Write(env, std::string_view(error.what()));
  jobject exception =
      env->CallStaticObjectMethod(type, factory, static_cast<jint>(error.code()), message);
  if (env->ExceptionCheck() == JNI_FALSE) env->Throw(static_cast<jthrowable>(exception));
}

}  // namespace

void RaiseInJava(JNIEnv* env) noexcept try {
  if (env->ExceptionCheck() == JNI_FALSE) Throw(env, CurrentError());
} catch (const std::bad_alloc&) {
  return;  // Java gets the error that stopped JNI.
}

void Read(JNIEnv* env, jbyteArray wire, std::string& text) {
  const jsize size = env->GetArrayLength(wire);
  text.resize(size);
  env->GetByteArrayRegion(wire, 0, size, reinterpret_cast<jbyte*>(text.data()));
}

void Read(JNIEnv* env, jbyteArray wire, Path& path) {
  std::string text;
  Read(env, wire, text);
  path = DecodePath(text);
}

void Read(JNIEnv* env, jobjectArray wire, Strings& texts) {
  texts.resize(env->GetArrayLength(wire));
  for (jsize i = 0; std::string& text : texts) {
    jobject bytes = env->GetObjectArrayElement(wire, i++);
    Read(env, static_cast<jbyteArray>(bytes), text);
    env->DeleteLocalRef(bytes);
  }
}

void Read(JNIEnv* env, jlongArray wire, Ints& ints) {
  const jsize size = env->GetArrayLength(wire);
  ints.resize(size);
  env->GetLongArrayRegion(wire, 0, size, reinterpret_cast<jlong*>(ints.data()));
}

void Read(JNIEnv* env, jdoubleArray wire, Floats& floats) {
  const jsize size = env->GetArrayLength(wire);
  floats.resize(size);
  env->GetDoubleArrayRegion(wire, 0, size, floats.data());
}

void Read(JNIEnv* env, jlongArray wire, Scalar& scalar) {
  scalar = DecodeScalars(WordsOf(env, wire)).at(0);
}

void Read(JNIEnv* env, jlongArray wire, Scalars& scalars) {
  scalars = DecodeScalars(WordsOf(env, wire));
}

void Read(JNIEnv* env, jlongArray wire, PinnedBytes& memory) {
  const Ints address_and_size = WordsOf(env, wire);
  memory.bytes = {ObjectAt<std::byte>(address_and_size.at(0)),
                  static_cast<size_t>(address_and_size.at(1))};
}

void Read(JNIEnv* /*env*/, jlong wire, OptionalTensor& tensor) {
  if (wire != 0) tensor = *ObjectAt<Tensor>(wire);
}

void Read(JNIEnv* env, jlongArray wire, Tensors& tensors) {
  tensors = DecodeTensors(WordsOf(env, wire));
}

jint Write(JNIEnv* /*env*/, DataType dtype) { return static_cast<jint>(dtype); }

jbyteArray Write(JNIEnv* env, std::string_view text) {
  const auto size = static_cast<jsize>(text.size());
  jbyteArray array = Made(env->NewByteArray(size));
  env->SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(text.data()));
  return array;
}

jobjectArray Write(JNIEnv* env, const Strings& texts) {
  jobjectArray array = Made(
      env->NewObjectArray(static_cast<jsize>(texts.size()), Made(env->FindClass("[B")), nullptr));
  for (jsize i = 0; const std::string& text : texts) {
    jbyteArray bytes = Write(env, text);
    env->SetObjectArrayElement(array, i++, bytes);
    env->DeleteLocalRef(bytes);
  }
  return array;
}

jlongArray Write(JNIEnv* env, const Ints& ints) {
  const auto size = static_cast<jsize>(ints.size());
  jlongArray array = Made(env->NewLongArray(size));
  env->SetLongArrayRegion(array, 0, size, reinterpret_cast<const jlong*>(ints.data()));
  return array;
}

jobject Write(JNIEnv* env, ByteView bytes) {
  static std::byte nothing;  // JNI wants an address even for an empty buffer.
  return Made(env->NewDirectByteBuffer(bytes.empty() ? &nothing : bytes.data(), std::ssize(bytes)));
}

jlong Write(JNIEnv* /*env*/, const Tensor& tensor) { return AddressOf(new Tensor(tensor)); }
jlongArray Write(JNIEnv* env, const Tensors& tensors) { return HandOver(env, Handover(tensors)); }

jlongArray Write(JNIEnv* env, const TensorGroups& groups) {
  return HandOver(env, Handover(groups));
}

}  // namespace skiff::bindings
