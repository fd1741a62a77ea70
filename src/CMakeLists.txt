add_compile_options(-Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wundef -Wvla -Wwrite-strings)

# Before version 10, gcc warns of any arithmetic on small integers, and of nested initialisers.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 10)
    add_compile_options(-Wno-conversion -Wno-missing-field-initializers)
endif()

# Each folder is a library that names what it may use. scripts/lint holds its includes to the same.
function(add_folder name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    list(FILTER sources EXCLUDE REGEX /main\\.c$)
    if(NOT OTF2_FOUND) # what is left says that OTF2 is missing
        list(FILTER sources EXCLUDE REGEX /otf2/[^/]*$)
        file(GLOB format ${name}/otf2/format.c)
        list(APPEND sources ${format})
    endif()
    add_library(ranklane_${name} STATIC ${sources})
    target_link_libraries(ranklane_${name} ${ARGN})
endfunction()

add_folder(base PUBLIC m Threads::Threads PRIVATE PkgConfig::PCRE2)
target_include_directories(ranklane_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ranklane_base SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
# iconv is part of glibc, but in a conda prefix GNU libiconv's header is found first.
find_library(ICONV_LIBRARY iconv HINTS ${XXHASH_LIBDIR})
target_link_libraries(ranklane_base PRIVATE $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
add_folder(compress PUBLIC ranklane_base PRIVATE ZLIB::ZLIB PkgConfig::ZSTD PkgConfig::LZMA BZip2::BZip2)
add_folder(recording PUBLIC ranklane_base PRIVATE ${CMAKE_DL_LIBS} $<$<BOOL:${DW_FOUND}>:PkgConfig::DW>)
target_compile_definitions(ranklane_recording PRIVATE HAVE_LIBDW=$<BOOL:${DW_FOUND}>)
add_folder(model PUBLIC ranklane_base)
target_compile_definitions(ranklane_model PRIVATE BUILDING_MODEL) # see model/storage.h
add_folder(simulate PUBLIC ranklane_model)
add_folder(infer PUBLIC ranklane_model)
add_folder(graph PUBLIC ranklane_infer)
add_folder(predict PUBLIC ranklane_graph ranklane_simulate)
add_folder(import PUBLIC ranklane_simulate PRIVATE ranklane_infer ranklane_recording ranklane_compress PkgConfig::XML)
add_folder(analysis PUBLIC ranklane_predict)
add_folder(palette PUBLIC ranklane_model)
add_folder(export PUBLIC ranklane_workspace ranklane_palette PRIVATE ranklane_compress PkgConfig::XML)
if(OTF2_FOUND)
    add_folder(otf2 PUBLIC ranklane_model PkgConfig::OTF2)
    target_link_libraries(ranklane_import PRIVATE ranklane_otf2)
    target_link_libraries(ranklane_export PRIVATE ranklane_otf2)
endif()
add_folder(report PUBLIC ranklane_workspace)
add_folder(workspace PUBLIC ranklane_import ranklane_analysis PRIVATE ranklane_compress)
add_folder(ui PUBLIC ranklane_workspace ranklane_export PRIVATE PkgConfig::NCURSES resolv)

add_folder(cli PUBLIC ranklane_report ranklane_ui PRIVATE ranklane_recording)
target_compile_definitions(ranklane_cli PRIVATE RECORDER_FROM_PROGRAM="${recorder_from_program}")

add_executable(ranklane cli/main.c)
target_link_libraries(ranklane PRIVATE ranklane_cli)
target_compile_definitions(ranklane PRIVATE RANKLANE_VERSION="${PROJECT_VERSION}")
set_target_properties(ranklane PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(record)
