graphstep_library(gs_cli
    SOURCES feeding.cpp saving.cpp cli/command.cpp cli/console.cpp cli/forbidden.cpp cli/headless.cpp cli/report.cpp
            cli/summary.cpp
    USES gs_passes Qt6::Core)
target_compile_definitions(gs_cli PUBLIC GRAPHSTEP_VERSION="${PROJECT_VERSION}")

add_executable(graphstep main.cpp)
target_link_libraries(graphstep PRIVATE gs_cli)
