graphstep_library(gs_ir
    SOURCES base/words.cpp ir/assembly.cpp ir/attribute.cpp ir/elements.cpp ir/model.cpp ir/patch.cpp ir/type.cpp
            ir/validation.cpp
    USES fmt::fmt tl::expected flatbuffers::flatbuffers)
target_link_libraries(gs_ir PRIVATE Eigen3::Eigen)

file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/schemas/*.fbs)
foreach(name attributes circle compression tflite)
    add_custom_command(OUTPUT ${name}_schema.cpp DEPENDS ${schemas} ${PROJECT_SOURCE_DIR}/cmake/EmbedSchema.cmake
        COMMAND ${FLATC} --binary --schema --no-warnings ${PROJECT_SOURCE_DIR}/resources/schemas/${name}.fbs
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${name}.bfbs -DOUTPUT=${name}_schema.cpp
                -P ${PROJECT_SOURCE_DIR}/cmake/EmbedSchema.cmake)
    list(APPEND compiled_schemas ${name}_schema.cpp)
endforeach()
add_library(gs_schemas STATIC ${compiled_schemas})

graphstep_library(gs_ops
    SOURCES ops/attributes.cpp ops/cone.cpp ops/costs.cpp ops/effects.cpp ops/excerpt.cpp ops/inference.cpp ops/op.cpp
            ops/schedule.cpp ops/schema.cpp ops/version.cpp
            ops/infer/einsum.cpp ops/infer/elementwise.cpp ops/infer/geometry.cpp ops/infer/indexing.cpp ops/infer/layers.cpp
            ops/infer/movement.cpp ops/infer/operation.cpp ops/infer/recurrent.cpp ops/infer/tensorflow.cpp
    USES gs_ir gs_schemas)

graphstep_library(gs_text
    SOURCES formats/text/graph_parser.cpp formats/text/lexer.cpp formats/text/literals.cpp formats/text/parse.cpp
            formats/text/patch_lines.cpp formats/text/print.cpp formats/text/snippets.cpp formats/text/speller.cpp
    USES gs_ops)

protobuf_generate_cpp(proto_sources proto_headers ${PROJECT_SOURCE_DIR}/resources/schemas/graphdef.proto)
add_library(gs_protos STATIC ${proto_sources})
target_include_directories(gs_protos SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gs_protos PUBLIC protobuf::libprotobuf)

graphstep_library(gs_graphdef
    SOURCES formats/graphdef/constants.cpp formats/graphdef/decode.cpp formats/graphdef/operators.cpp
            formats/graphdef/read.cpp formats/graphdef/topology.cpp
    USES gs_ops gs_protos)

graphstep_library(gs_formats
    SOURCES formats/files.cpp formats/foreign.cpp formats/npy.cpp formats/zip.cpp formats/flat/decode.cpp formats/flat/encode.cpp
            formats/tflite/buffers.cpp formats/tflite/compression.cpp formats/tflite/description.cpp formats/tflite/lower.cpp
            formats/tflite/numbering.cpp formats/tflite/options.cpp formats/tflite/positions.cpp
            formats/tflite/read.cpp formats/tflite/tensor.cpp formats/tflite/trailer.cpp formats/tflite/write.cpp
    USES gs_graphdef gs_text PkgConfig::xxhash PkgConfig::zip)

# The matrix product is compiled for each instruction set that we choose among at run time. Renaming Eigen's namespace
# keeps the linker from mixing up their inline functions.
function(graphstep_product function)
    add_library(gs_${function} OBJECT verify/kernels/product.cpp)
    target_include_directories(gs_${function} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(gs_${function} PRIVATE GS_PRODUCT_FUNCTION=${function} Eigen=Eigen_${function} NDEBUG)
    target_compile_options(gs_${function} PRIVATE -O2 ${ARGN})
    target_link_libraries(gs_${function} PRIVATE Eigen3::Eigen)
    target_sources(gs_kernels PRIVATE $<TARGET_OBJECTS:gs_${function}>)
endfunction()

graphstep_library(gs_kernels
    SOURCES verify/call.cpp verify/machine.cpp verify/program.cpp verify/tensor.cpp verify/kernels/cells.cpp
            verify/kernels/control.cpp verify/kernels/conversions.cpp verify/kernels/copying.cpp
            verify/kernels/dense.cpp verify/kernels/einsum.cpp verify/kernels/elementwise.cpp verify/kernels/indexing.cpp
            verify/kernels/kernels.cpp verify/kernels/layers.cpp verify/kernels/movement.cpp
            verify/kernels/normalization.cpp verify/kernels/recurrent.cpp verify/kernels/reductions.cpp
    USES gs_ops PkgConfig::xxhash)
target_compile_options(gs_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
graphstep_product(multiplyPortably)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    graphstep_product(multiplyWithAvx2 -mavx2 -mfma)
endif()

graphstep_library(gs_verify
    SOURCES verify/compare.cpp verify/edit_check.cpp verify/experiment.cpp verify/inputs.cpp verify/model_check.cpp
            verify/sample_runs.cpp verify/step_check.cpp verify/verdict.cpp verify/weights.cpp
    USES gs_kernels)

graphstep_library(gs_rewrite
    SOURCES rewrite/address.cpp rewrite/builder.cpp rewrite/draftboard.cpp rewrite/edit.cpp rewrite/findings.cpp rewrite/origins.cpp
            rewrite/plan.cpp rewrite/refs.cpp rewrite/rule.cpp rewrite/runner.cpp rewrite/snapshots.cpp rewrite/step.cpp
            rewrite/stepper.cpp rewrite/timeline.cpp rewrite/watchdog.cpp
    USES gs_verify)

graphstep_library(gs_language
    SOURCES language/conditions.cpp language/matching.cpp language/parser.cpp language/replacing.cpp
            language/rule_file.cpp
    USES gs_rewrite gs_formats)

graphstep_library(gs_edit
    SOURCES edit/batch.cpp edit/editor.cpp edit/grafting.cpp edit/inserting.cpp edit/interface.cpp edit/problems.cpp
            edit/properties.cpp edit/retyping.cpp edit/wiring.cpp
    USES gs_formats gs_rewrite)

graphstep_library(gs_diff
    SOURCES diff/bridge.cpp diff/distinctions.cpp diff/matching.cpp diff/results.cpp diff/tensors.cpp
    USES gs_formats gs_verify)
