# The dependencies, from installed packages such as those of environment.yml. pinned/ makes the same
# targets from source.
find_package(absl CONFIG REQUIRED)
find_package(CLI11 2.4 CONFIG REQUIRED)
find_package(hwy 1.2 CONFIG REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(Protobuf CONFIG REQUIRED)

function(skiff_use target)
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

skiff_use(skiff_abseil absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::int128
  absl::node_hash_map absl::statusor absl::str_format absl::strings)
skiff_use(skiff_cli11 CLI11::CLI11)
skiff_use(skiff_highway hwy::hwy)
skiff_use(skiff_jpeg JPEG::JPEG)
skiff_use(skiff_json nlohmann_json::nlohmann_json)
skiff_use(skiff_png PNG::PNG)
skiff_use(skiff_protobuf protobuf::libprotobuf)
set(SKIFF_PROTOC protobuf::protoc)

foreach(name utf8proc yaml)
  find_path(${name}_headers ${name}.h REQUIRED)
  find_library(${name}_library ${name} REQUIRED)
  skiff_use(skiff_${name} ${${name}_library})
  target_include_directories(skiff_${name} SYSTEM INTERFACE ${${name}_headers})
endforeach()

if(SKIFF_TESTS)
  find_package(GTest CONFIG REQUIRED)
  skiff_use(skiff_gtest GTest::gmock_main GTest::gmock)
endif()
