// The words that generated code cannot use as names.
#ifndef SKIFF_TOOLS_OPGEN_KEYWORDS_H_
#define SKIFF_TOOLS_OPGEN_KEYWORDS_H_

#include <string>
#include <string_view>

namespace skiff::opgen {

// Each word of a list stands between spaces.
inline bool IsAmong(std::string_view word, std::string_view list) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

inline constexpr std::string_view kCppKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval"
    " constexpr constinit continue decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    " errno linux stderr stdin stdout unix ";  // Macros.

inline constexpr std::string_view kJavaKeywords =
    " abstract assert boolean break byte case catch char class const continue default do double"
    " else enum extends false final finally float for goto if implements import instanceof int"
    " interface long native new null package private protected public return short static strictfp"
    " super switch synchronized this throw throws transient true try void volatile while yield"
    " clone equals finalize getClass hashCode notify notifyAll toString wait ";  // Object's
                                                                                 // methods.

inline constexpr std::string_view kCsharpKeywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default"
    " delegate do double else enum event explicit extern false finally fixed float for foreach goto"
    " if implicit in int interface internal is lock long namespace new null object operator out"
    " override params private protected public readonly ref return sbyte sealed short sizeof"
    " stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe"
    " ushort using virtual void volatile while ";

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_KEYWORDS_H_
