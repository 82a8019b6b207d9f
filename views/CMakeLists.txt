set(CMAKE_AUTOMOC ON)

graphstep_folder(drawing USES gs_debugger Qt6::Gui PkgConfig::graphviz)
# Graphviz's headers define macros with everyday names.
set_source_files_properties(drawing/layout/worker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

graphstep_folder(document USES gs_debugger Qt6::Core)
graphstep_folder(panels USES gs_document gs_drawing Qt6::Widgets)
graphstep_folder(timeline USES gs_panels)
graphstep_folder(canvas USES gs_panels)
graphstep_folder(inspector USES gs_canvas)
graphstep_folder(summary USES gs_inspector)
graphstep_folder(learn USES gs_canvas)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(gs_panels style PREFIX / BASE ${resources}
    FILES ${resources}/graphstep.qss ${resources}/icons/chevron.xpm)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*.gslesson)
qt_add_resources(gs_learn lessons PREFIX / BASE ${resources} FILES ${lessons})

# Widgets spend their time in Qt, and compile much faster so.
foreach(library gs_document gs_panels gs_timeline gs_canvas gs_inspector gs_summary gs_learn)
    target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
