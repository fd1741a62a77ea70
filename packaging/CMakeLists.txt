add_executable(describe describe.c completions.c manual.c)
target_link_libraries(describe PRIVATE ranklane_cli)

function(describe kind file folder)
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${kind}/${file})
    add_custom_command(OUTPUT ${path} DEPENDS describe ${ARGN}
                       COMMAND ${CMAKE_COMMAND} -E make_directory ${kind}
                       COMMAND describe ${kind} ${path} ${ARGN})
    add_custom_target(${kind}_file ALL DEPENDS ${path})
    install(FILES ${path} DESTINATION ${folder})
endfunction()

describe(man ranklane.1 ${CMAKE_INSTALL_MANDIR}/man1 ${CMAKE_CURRENT_SOURCE_DIR}/ranklane.1.in)
describe(bash ranklane ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
describe(zsh _ranklane ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
describe(fish ranklane.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

install(TARGETS ranklane)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES ../scripts/live_trace.c DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts)
install(DIRECTORY ../docs ../data DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ranklane developers")
set(CPACK_PACKAGE_DESCRIPTION "Records MPI jobs, draws them and OTF2, Paraver, Paje and SimGrid replay traces as a Gantt chart,
says which rank kept which waiting, and exports any part of a trace.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ncurses-term)
include(CPack)
