#include <unistd.h>

#include "core/base/terminal.h"

namespace skiff::os {

void UseUtf8() {}

bool ErrorsGoToATerminal() { return isatty(STDERR_FILENO) != 0; }

bool OutputGoesToATerminal() { return isatty(STDOUT_FILENO) != 0; }

}  // namespace skiff::os
