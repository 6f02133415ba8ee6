// For programs, not for the library: it changes settings of the whole process.
#ifndef SKIFF_CORE_BASE_TERMINAL_H_
#define SKIFF_CORE_BASE_TERMINAL_H_

namespace skiff::os {

// From here on the standard streams carry UTF-8 unchanged, and a narrow path is UTF-8, as elsewhere
// than on Windows they do anyway. A console gets its own settings back when the program exits.
void UseUtf8();

// Whether standard error is a terminal that takes escape sequences.
bool ErrorsGoToATerminal();

bool OutputGoesToATerminal();

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_TERMINAL_H_
