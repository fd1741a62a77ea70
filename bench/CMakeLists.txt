add_executable(frames EXCLUDE_FROM_ALL frames.c)
target_link_libraries(frames PRIVATE ranklane_import ranklane_ui)
