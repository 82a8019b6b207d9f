add_executable(graphstep-time-invocation time_invocation.cpp)
target_link_libraries(graphstep-time-invocation PRIVATE mimalloc gs_formats gs_verify)

add_executable(graphstep-time-window time_window.cpp)
target_link_libraries(graphstep-time-window PRIVATE mimalloc gs_passes gs_window)
