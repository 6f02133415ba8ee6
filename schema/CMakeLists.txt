# Compiles NAME.proto into the library skiff_NAME_proto, whose header is "schema/NAME.pb.h".
function(skiff_add_proto name)
  set(stem ${PROJECT_BINARY_DIR}/schema/${name}.pb)
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND ${SKIFF_PROTOC} -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/${name}.proto
    DEPENDS ${name}.proto
    VERBATIM)
  add_library(skiff_${name}_proto STATIC ${stem}.cc)
  target_include_directories(skiff_${name}_proto SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
  target_link_libraries(skiff_${name}_proto PUBLIC skiff_protobuf)
  skiff_optimize(skiff_${name}_proto size)
endfunction()

skiff_add_proto(api_def)
skiff_add_proto(op_def)
skiff_add_proto(paddle_program)
skiff_add_proto(paddle_properties)
skiff_add_proto(onnx_model)
