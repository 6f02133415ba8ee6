# What `cmake --install` writes.
include(CMakePackageConfigHelpers)

# One search path serves the build folder and an installation.
set_target_properties(skiff skiff_cli opgen PROPERTIES
  INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../lib
  INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS skiff skiff_cli opgen EXPORT Skiff
        LIBRARY DESTINATION lib ARCHIVE DESTINATION lib RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/include/ ${PROJECT_SOURCE_DIR}/generated/include/
        DESTINATION include)
# What skiff_add_op_library checks a plug-in's schemas against.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/schema DESTINATION share/skiff
        FILES_MATCHING PATTERN *.pbtxt PATTERN op_def.proto PATTERN api EXCLUDE)

install(EXPORT Skiff NAMESPACE Skiff:: FILE SkiffTargets.cmake DESTINATION lib/cmake/Skiff)
install(FILES SkiffConfig.cmake SkiffOpLibrary.cmake DESTINATION lib/cmake/Skiff)
write_basic_package_version_file(SkiffConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SkiffConfigVersion.cmake DESTINATION lib/cmake/Skiff)

configure_file(skiff.pc.in skiff.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/skiff.pc DESTINATION lib/pkgconfig)
