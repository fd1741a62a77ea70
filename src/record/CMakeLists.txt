# The recorder is loaded into other people's programs. So it links to nothing of ours and to no MPI, and
# is never built with a sanitizer.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "sanitize")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}" LINK_OPTIONS "")

function(add_recorder name)
    add_library(${name} MODULE ${ARGN})
    target_include_directories(${name} PRIVATE ..)
    target_include_directories(${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
    target_compile_options(${name} PRIVATE -O2 -fexceptions)
    target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(ranklane ${name})
    install(TARGETS ${name} DESTINATION ${RECORDER_FOLDER})
endfunction()

add_recorder(ranklane-record front.c)

# Each MPI's compiler says where its mpi.h is, and that header says which family it is of.
file(GLOB wrappers CONFIGURE_DEPENDS *.c)
list(FILTER wrappers EXCLUDE REGEX /front\\.c$)
set(families "")
foreach(compiler ${RANKLANE_MPI_COMPILERS})
    execute_process(COMMAND ${compiler} -E -dD -x c -include mpi.h /dev/null
                    OUTPUT_VARIABLE header ERROR_QUIET)
    if(NOT header MATCHES "#define +MPI_VERSION +[3-9]" OR header MATCHES "#define +MPI_ABI_VERSION +[1-9]")
        continue()
    elseif(header MATCHES "#define +OPEN_MPI ")
        set(family openmpi)
    elseif(header MATCHES "#define +MPICH_NAME ")
        set(family mpich)
    else()
        continue()
    endif()
    if(NOT family IN_LIST families AND header MATCHES "\"([^\"\n]*)/mpi\\.h\"")
        list(APPEND families ${family})
        add_recorder(ranklane-record-${family} ${wrappers})
        target_include_directories(ranklane-record-${family} SYSTEM PRIVATE ${CMAKE_MATCH_1})
        target_compile_definitions(ranklane-record-${family} PRIVATE CHECKS_PROTOTYPES=$<BOOL:${RANKLANE_WERROR}>)
    endif()
endforeach()
message(STATUS "Recording is built for these families of MPI: ${families}")
