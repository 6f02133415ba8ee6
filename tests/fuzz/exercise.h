// What the fuzz targets share. All but one use only the public API.
#ifndef SKIFF_TESTS_FUZZ_EXERCISE_H_
#define SKIFF_TESTS_FUZZ_EXERCISE_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "skiff/skiff.h"

namespace skiff::fuzz {

using Bytes = std::span<const std::byte>;

inline const LoadOptions kOptions = {.threads = 1, .memory_limit = 4 << 20};

// Any input may be refused, but none with an error that blames Skiff.
void MayFail(const std::function<void()>& action);

// Reads each byte, so that the sanitizers see memory that is not the tensor's.
void Touch(const Tensor& tensor);

// Runs the model, with a deadline, on small inputs that fit what it declares.
void Run(const Model& model);

// Loads and runs a program, which may be followed by "\n--weights--\n" and its weights.
void LoadAndRun(std::string_view files);

// The contents of one of the files of tools/demo/pdmodel.
std::string DemoFile(const std::string& name);

// Writes a file in a folder that lasts as long as the process, and returns its path.
std::filesystem::path WriteFile(const std::string& name, std::string_view contents);

inline Bytes BytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

// Each target defines this.
void Try(std::string_view input);

}  // namespace skiff::fuzz

#endif  // SKIFF_TESTS_FUZZ_EXERCISE_H_
