add_executable(classify_digits classify_digits.cc)
target_link_libraries(classify_digits PRIVATE Skiff::skiff)

add_subdirectory(my_ops)
