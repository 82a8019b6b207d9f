set(CMAKE_AUTOMOC ON)

graphstep_library(gs_layout
    SOURCES theme.cpp layout/band.cpp layout/cards.cpp layout/cutting.cpp layout/diagram.cpp layout/labelling.cpp
            layout/lanes.cpp layout/layering.cpp layout/layout.cpp layout/metrics.cpp layout/outline.cpp
            layout/placement.cpp layout/placer.cpp layout/ranking.cpp layout/routing.cpp layout/worker.cpp
    USES gs_rewrite Qt6::Widgets PkgConfig::graphviz)
# Graphviz's headers define macros with everyday names.
set_source_files_properties(layout/worker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB lessons CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../resources/lessons/*.gslesson)
qt_add_resources(gs_layout resources PREFIX / BASE ../resources
    FILES ../resources/graphstep.qss ../resources/icons/chevron.xpm ../resources/icons/graphstep.png
          ../resources/samples/keyword_spotter.gsir
          ../resources/samples/playground.gsir ../resources/samples/playground.gsrule ${lessons})
qt_add_resources(gs_layout reference PREFIX / BASE ../docs FILES ../docs/passes.md)

graphstep_library(gs_picture
    SOURCES picture/close_up.cpp picture/dot.cpp picture/overview.cpp picture/painted_surface.cpp picture/picture.cpp
            picture/svg_surface.cpp picture/wires.cpp
    USES gs_layout gs_formats)

graphstep_library(gs_document
    SOURCES advisor.cpp breakpoint.cpp document_cursor.cpp document_futures.cpp document_history.cpp document.h
            problems.cpp replanning.cpp places.cpp
            search/query.cpp search/search.cpp
    USES gs_layout gs_diff gs_edit)

graphstep_library(gs_canvas
    SOURCES canvas/camera.cpp canvas/canvas.cpp canvas/canvas_input.cpp canvas/canvas_menu.cpp
            canvas/emphasis.cpp canvas/framing.cpp
            canvas/graph_view.cpp canvas/gutter.cpp canvas/minimap.cpp canvas/picking.cpp canvas/stage.cpp
            canvas/tags.cpp canvas/walking.cpp canvas/wire_drag.cpp editing/editing.cpp editing/prompt.cpp
            editing/questions.cpp
    USES gs_document gs_picture)

graphstep_library(gs_inspector
    SOURCES inspector/advice.cpp inspector/block_page.cpp inspector/describer.cpp inspector/inspector.cpp
            inspector/model_page.cpp inspector/node_page.cpp inspector/page.cpp inspector/surveyor.cpp
            inspector/tensor_page.cpp inspector/values_dialog.cpp
    USES gs_canvas)

graphstep_library(gs_panels
    SOURCES learn/code_editor.cpp learn/counterexample.cpp learn/highlighter.cpp panels/breadcrumb.cpp
            panels/difference_table.cpp panels/error_plot.cpp panels/problem_list.cpp panels/rule_page.cpp
            panels/rule_sketch.cpp panels/scrubber.h panels/start_page.cpp panels/state_choice.cpp
            panels/step_details.cpp panels/step_header.cpp
            panels/text_diff.cpp panels/timeline_delegate.cpp panels/timeline_menus.cpp panels/timeline_rows.cpp
            panels/timeline_text.cpp panels/timeline_view.cpp search/search_field.cpp
    USES gs_document)

# Widgets spend their time in Qt, and compile much faster so.
foreach(library gs_document gs_canvas gs_inspector gs_panels)
    target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
