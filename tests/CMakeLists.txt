add_subdirectory(fuzz)
add_subdirectory(benchmarks)

# Tests spend their time in the libraries, and compile in half the time unoptimised.
add_compile_options(-O0)

add_executable(graphstep-debugger-alone core/debugger_alone.cpp)
target_link_libraries(graphstep-debugger-alone PRIVATE gs_passes)
target_compile_definitions(graphstep-debugger-alone PRIVATE GRAPHSTEP_ROOT="${PROJECT_SOURCE_DIR}")
add_test(NAME core/debugger_alone COMMAND graphstep-debugger-alone)

set(CMAKE_AUTOMOC ON)

graphstep_library(gs_test_support
    SOURCES support/cases.cpp support/models.cpp support/planted.cpp support/shell.cpp support/suite.cpp
    USES gs_passes Qt6::Test)
target_compile_definitions(gs_test_support PUBLIC
    GRAPHSTEP_ROOT="${PROJECT_SOURCE_DIR}" GRAPHSTEP_PROGRAM="$<TARGET_FILE:graphstep>")

# One program for all suites. A file holds the suite of its name, and CTest runs each in a process of its own.
set(suites
    app/command_line app/debugger app/editing app/figures app/file_tasks app/framing app/learning app/manual
    app/monkey app/names app/navigation app/pytorch app/quantizing app/real_data app/result app/targets app/window
    app/workspace
    core/bad_input core/binary_formats core/debugging core/diff core/edits core/graphdef
    core/input_shapes core/interpreter core/language core/model core/npy core/onnx core/precision core/quick_checks
    core/text_form core/verdicts core/versions core/weights
    passes/pipelines passes/properties passes/quantize passes/reference passes/rules passes/wrong_rules
    views/layout)
list(TRANSFORM suites APPEND _test.cpp OUTPUT_VARIABLE sources)
add_executable(graphstep-tests main.cpp passes/random_graph.cpp passes/random_layouts.cpp support/driver.cpp support/random_edit.cpp
    support/victim.cpp ${sources})
target_link_libraries(graphstep-tests PRIVATE gs_test_support gs_cli gs_exercise gs_window ${ONNX_PROTO})
target_compile_definitions(graphstep-tests PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
add_dependencies(graphstep-tests graphstep)
if(GRAPHSTEP_SANITIZE STREQUAL "thread")
    add_library(gs_thread_edges OBJECT support/thread_edges.cpp)
    target_compile_options(gs_thread_edges PRIVATE -fno-sanitize=thread)
    target_link_libraries(gs_thread_edges PRIVATE Qt6::Core)
    file(STRINGS support/thread_edges.cpp wrapped REGEX "^#define GS_")
    list(TRANSFORM wrapped REPLACE ".*\"(.*)\"" "LINKER:--wrap=\\1")
    target_link_options(gs_thread_edges INTERFACE ${wrapped})
    # The tests start the program too.
    target_link_libraries(graphstep PRIVATE gs_thread_edges)
    target_link_libraries(graphstep-tests PRIVATE gs_thread_edges)
endif()
foreach(suite ${suites})
    cmake_path(GET suite FILENAME name)
    add_test(NAME ${suite} COMMAND graphstep-tests ${name})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 300)
endforeach()
