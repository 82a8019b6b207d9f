add_executable(graphstep-time-invocation time_invocation.cpp)
target_link_libraries(graphstep-time-invocation PRIVATE gs_formats gs_verify)
