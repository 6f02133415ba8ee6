// A program with its own copy of the C++ runtime, whose first exception is one of Skiff's.
#include "skiff/skiff.h"

int main() {
  try {
    skiff::Model::Load("absent");
  } catch (const skiff::Error& error) {
    return error.code() == skiff::ErrorCode::kNotFound ? 0 : 1;
  }
  return 1;
}
