set(CMAKE_AUTOMOC ON)

graphstep_library(gs_layout
    SOURCES theme.cpp layout/diagram.cpp layout/layering.cpp layout/layout.cpp layout/placement.cpp layout/worker.cpp
    USES gs_rewrite Qt6::Widgets PkgConfig::graphviz)
# Graphviz's headers define macros with everyday names.
set_source_files_properties(layout/worker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
qt_add_resources(gs_layout resources PREFIX / BASE ../resources
    FILES ../resources/graphstep.qss ../resources/icons/chevron.xpm ../resources/samples/keyword_spotter.gsir)

graphstep_library(gs_views
    SOURCES advisor.cpp breakpoint.cpp document_cursor.cpp document_futures.cpp document.h edits.cpp places.cpp
            canvas/canvas.cpp canvas/painter.cpp canvas/stage.cpp canvas/tags.cpp panels/advice.cpp
            panels/descriptions.cpp panels/difference_table.cpp panels/error_plot.cpp panels/graph_choice.cpp
            panels/inspector.cpp panels/page.cpp panels/scrubber.h panels/start_page.cpp panels/state_choice.cpp
            panels/step_details.cpp panels/step_header.cpp panels/text_diff.cpp panels/timeline_delegate.cpp
            panels/timeline_menus.cpp panels/timeline_rows.cpp panels/timeline_text.cpp panels/timeline_view.cpp
    USES gs_layout gs_diff)
# Widgets spend their time in Qt, and compile much faster so.
target_compile_options(gs_views PRIVATE $<$<CONFIG:Release>:-O1>)
