graphstep_library(gs_workspace
    SOURCES saving.cpp workspace/names.cpp workspace/vetting.cpp workspace/workspace_file.cpp
    USES gs_passes gs_diff Qt6::Core)
target_compile_options(gs_workspace PRIVATE $<$<CONFIG:Release>:-O1>)

graphstep_library(gs_cli
    SOURCES feeding.cpp reproducer.cpp cli/command.cpp cli/comparing.cpp cli/console.cpp cli/forbidden.cpp
            cli/headless.cpp cli/port_options.cpp cli/itinerary.cpp
            cli/rendering.cpp cli/report.cpp cli/spelling.cpp cli/summary.cpp
    USES gs_workspace gs_edit gs_picture)
target_compile_definitions(gs_cli PUBLIC GRAPHSTEP_VERSION="${PROJECT_VERSION}")

graphstep_library(gs_window
    SOURCES learn/classroom.cpp learn/lesson.cpp learn/lesson_panel.cpp learn/playground.cpp learn/verbs.cpp
            window/actions.cpp window/docks.cpp window/errands.cpp window/exporter.cpp window/exporting.cpp
            window/extractor.cpp window/keeper.cpp window/launch.cpp window/main_window.cpp window/opener.cpp
            window/recovery.cpp window/rule_files.cpp window/source_watch.cpp window/status_bar.cpp
    USES gs_cli gs_inspector gs_panels)
set_target_properties(gs_window PROPERTIES AUTOMOC ON)
target_compile_options(gs_window PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(graphstep main.cpp)
# A graph is many small objects. With mimalloc, unrolling takes a quarter less time. Sanitizers bring their own.
if(NOT GRAPHSTEP_SANITIZE)
    target_link_libraries(graphstep PRIVATE mimalloc)
    target_compile_definitions(graphstep PRIVATE GRAPHSTEP_MIMALLOC)
endif()
target_link_libraries(graphstep PRIVATE gs_window)
