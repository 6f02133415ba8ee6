foreach(name classify_digits read_text)
  add_executable(${name} ${name}.cc)
  target_link_libraries(${name} PRIVATE Skiff::skiff)
endforeach()

add_subdirectory(my_ops)
