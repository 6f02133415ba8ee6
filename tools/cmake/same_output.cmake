# Runs the commands EXPECTED and ACTUAL, and fails unless both succeed and print the same.
execute_process(COMMAND ${EXPECTED} OUTPUT_VARIABLE expected COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${ACTUAL} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
if(expected STREQUAL "" OR NOT actual STREQUAL expected)
  message(FATAL_ERROR "Expected:\n${expected}\nActual:\n${actual}")
endif()
