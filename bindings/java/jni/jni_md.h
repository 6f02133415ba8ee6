// What jni.h needs to know of the system. A JDK has this for its own system only, and with integer
// types that differ from one to the next, though their sizes do not.
#ifndef SKIFF_BINDINGS_JAVA_JNI_JNI_MD_H_
#define SKIFF_BINDINGS_JAVA_JNI_JNI_MD_H_

#include <cstdint>

#if defined(_WIN32)
#define JNIEXPORT __declspec(dllexport)
#else
#define JNIEXPORT __attribute__((visibility("default")))
#endif
#define JNIIMPORT
#define JNICALL  // No 64-bit system has a convention of its own.

using jbyte = int8_t;
using jint = int32_t;
using jlong = int64_t;

#endif  // SKIFF_BINDINGS_JAVA_JNI_JNI_MD_H_
