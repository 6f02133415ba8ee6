find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Protobuf CONFIG REQUIRED)

# skiff_protobuf is the static library where there is one. Linked in and hidden, it cannot clash
# with a protobuf that the host program has loaded.
get_target_property(protobuf_file protobuf::libprotobuf LOCATION)
cmake_path(GET protobuf_file PARENT_PATH protobuf_folder)
add_library(skiff_protobuf INTERFACE)
if(EXISTS ${protobuf_folder}/libprotobuf.a AND EXISTS ${protobuf_folder}/libutf8_validity.a)
  get_target_property(protobuf_needs protobuf::libprotobuf INTERFACE_LINK_LIBRARIES)
  list(FILTER protobuf_needs INCLUDE REGEX "absl::")
  target_include_directories(skiff_protobuf SYSTEM INTERFACE
    $<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(skiff_protobuf INTERFACE
    ${protobuf_folder}/libprotobuf.a ${protobuf_folder}/libutf8_validity.a ${protobuf_needs})
else()
  target_link_libraries(skiff_protobuf INTERFACE protobuf::libprotobuf utf8_range::utf8_validity)
endif()

# skiff_import(TARGET HEADER NAME...): a target of those libraries, static for the same reason.
function(skiff_import target header)
  find_path(${target}_headers ${header} REQUIRED)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${target}_headers})
  foreach(name IN LISTS ARGN)
    find_library(${target}_${name} NAMES lib${name}.a ${name} NAMES_PER_DIR REQUIRED)
    target_link_libraries(${target} INTERFACE ${${target}_${name}})
  endforeach()
endfunction()
skiff_import(skiff_png png.h png16 z)
skiff_import(skiff_yaml yaml.h yaml)

# FriBidi is under the LGPL, so it stays a shared library that a user can replace.
find_path(fribidi_headers fribidi/fribidi.h REQUIRED)
find_library(fribidi_library fribidi REQUIRED)
add_library(skiff_fribidi INTERFACE)
target_include_directories(skiff_fribidi SYSTEM INTERFACE ${fribidi_headers})
target_link_libraries(skiff_fribidi INTERFACE ${fribidi_library})
