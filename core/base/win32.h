// What os_windows.cc and file_windows.cc share.
#ifndef SKIFF_CORE_BASE_WIN32_H_
#define SKIFF_CORE_BASE_WIN32_H_

#include <windows.h>

#include <filesystem>
#include <string>

namespace skiff::os {

// An absolute path behind "\\?\", which lifts the limit of 260 characters whatever the settings of
// the machine and of the host program.
std::wstring ExtendedPath(const std::filesystem::path& path);

// The system's words for one of GetLastError's numbers, in UTF-8.
std::string ErrorText(DWORD number);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_WIN32_H_
