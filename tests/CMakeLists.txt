pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
if(NOT OTF2_FOUND)
    message(FATAL_ERROR "The tests need libotf2")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /tests/programs/) # the tests build these with smpicc
add_executable(ranklane_tests ${sources})
add_dependencies(ranklane_tests ranklane)
target_include_directories(ranklane_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ranklane_tests PRIVATE ranklane_import ranklane_ui ranklane_otf2 PkgConfig::CRITERION)
target_compile_definitions(ranklane_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  BINARY_DIR="${PROJECT_BINARY_DIR}")

# Criterion passes a run with no tests, and one whose workers leak, unless told otherwise.
add_test(NAME all COMMAND ranklane_tests)
set_tests_properties(all PROPERTIES TIMEOUT 1200 ENVIRONMENT ASAN_OPTIONS=abort_on_error=1
                                    FAIL_REGULAR_EXPRESSION "Tested: 0 ;Sanitizer")
