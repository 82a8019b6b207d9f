graphstep_folder(cli USES gs_drawing)

graphstep_folder(window USES gs_summary gs_learn gs_timeline)
set_target_properties(gs_window PROPERTIES AUTOMOC ON)
target_compile_options(gs_window PRIVATE $<$<CONFIG:Release>:-O1>)
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(gs_window samples PREFIX / BASE ${resources}
    FILES ${resources}/icons/graphstep.png ${resources}/samples/keyword_spotter.gsir
          ${resources}/samples/vendor_int8.gsir ${resources}/samples/loudness.gsir ${resources}/samples/loudness_int8.gsir
          ${resources}/samples/gestures.gsir ${resources}/samples/gestures.npy
          ${resources}/samples/shapes.onnx ${resources}/samples/shapes.npy
          ${resources}/samples/playground.gsir ${resources}/samples/playground.gsrule)

add_executable(graphstep main.cpp)
# A graph is many small objects. With mimalloc, unrolling takes a quarter less time. Sanitizers bring their own.
if(NOT GRAPHSTEP_SANITIZE)
    target_link_libraries(graphstep PRIVATE mimalloc)
    target_compile_definitions(graphstep PRIVATE GRAPHSTEP_MIMALLOC)
endif()
target_link_libraries(graphstep PRIVATE gs_cli gs_passes gs_window)
