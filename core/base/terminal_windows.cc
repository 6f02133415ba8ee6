#include <fcntl.h>
#include <io.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>

#include "core/base/terminal.h"
#include "core/base/win32.h"

namespace skiff::os {

void UseUtf8() {
  std::setlocale(LC_CTYPE, ".UTF8");
  for (FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  static const UINT usual = GetConsoleOutputCP();
  if (!SetConsoleOutputCP(CP_UTF8)) return;
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(usual);
  });
}

bool ErrorsGoToATerminal() {
  const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(errors, &mode) &&
         SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool OutputGoesToATerminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode);
}

}  // namespace skiff::os
