#include <iostream>

#include "skiff/ocr.h"

int main(int argc, char** argv) {  // DETECTOR RECOGNIZER IMAGE
  if (argc != 4) return 2;
  const skiff::Ocr ocr = skiff::Ocr::Load(argv[1], argv[2]);
  for (const skiff::TextLine& line : ocr.Read(argv[3])) std::cout << line.text << '\n';
}
