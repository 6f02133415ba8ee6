# A user's project that builds Skiff as part of itself, from the git repository at REPOSITORY.
# FetchContent ends in add_subdirectory, so this covers both.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(Skiff GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(Skiff)

add_executable(consumer ${skiff_SOURCE_DIR}/core/examples/read_text.cc)
target_link_libraries(consumer PRIVATE Skiff::skiff)
