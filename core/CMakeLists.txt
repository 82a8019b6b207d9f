graphstep_folder(base USES fmt::fmt tl::expected flatbuffers::flatbuffers TBB::tbb)

graphstep_folder(ir USES gs_base)
target_link_libraries(gs_ir PRIVATE Eigen3::Eigen)

file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/schemas/*.fbs)
foreach(name attributes circle compression tflite)
    add_custom_command(OUTPUT ${name}_schema.cpp DEPENDS ${schemas} ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake
        COMMAND ${FLATC} --binary --schema --no-warnings ${PROJECT_SOURCE_DIR}/resources/schemas/${name}.fbs
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${name}.bfbs -DOUTPUT=${name}_schema.cpp
                -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
    list(APPEND compiled_schemas ${name}_schema.cpp)
endforeach()
add_library(gs_schemas STATIC ${compiled_schemas})

graphstep_folder(ops USES gs_ir gs_schemas)

protobuf_generate_cpp(proto_sources proto_headers ${PROJECT_SOURCE_DIR}/resources/schemas/graphdef.proto)
add_library(gs_protos STATIC ${proto_sources})
target_include_directories(gs_protos SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gs_protos PUBLIC protobuf::libprotobuf)

graphstep_folder(formats USES gs_interpreter gs_protos PkgConfig::xxhash PkgConfig::zip)
target_link_libraries(gs_formats PRIVATE ${ONNX_PROTO})
target_compile_definitions(gs_formats PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)

# The matrix product is compiled for each instruction set that we choose among at run time. Renaming Eigen's namespace
# keeps the linker from mixing up their inline functions.
function(graphstep_product function)
    add_library(gs_${function} OBJECT interpreter/kernels/product.cpp)
    target_include_directories(gs_${function} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(gs_${function} PRIVATE GS_PRODUCT_FUNCTION=${function} Eigen=Eigen_${function} NDEBUG)
    target_compile_options(gs_${function} PRIVATE -O2 ${ARGN})
    target_link_libraries(gs_${function} PRIVATE Eigen3::Eigen)
    target_sources(gs_interpreter PRIVATE $<TARGET_OBJECTS:gs_${function}>)
endfunction()

graphstep_folder(interpreter EXCEPT kernels/product.cpp USES gs_ops PkgConfig::xxhash)
target_link_libraries(gs_interpreter PRIVATE Eigen3::Eigen)
target_include_directories(gs_interpreter SYSTEM PRIVATE ${GEMMLOWP_INCLUDE_DIR})
target_compile_options(gs_interpreter PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
graphstep_product(multiplyOnAnyProcessor)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    graphstep_product(multiplyWithAvx2 -mavx2 -mfma)
endif()

graphstep_folder(expressions USES gs_formats)

set(target_names tflite tflite-micro ethos-u55)
set(target_identifiers tfliteTarget tfliteMicroTarget ethosU55Target)
foreach(name identifier IN ZIP_LISTS target_names target_identifiers)
    set(source ${PROJECT_SOURCE_DIR}/resources/targets/${name}.gstarget)
    add_custom_command(OUTPUT ${identifier}.cpp DEPENDS ${source} ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake
        COMMAND ${CMAKE_COMMAND} -DNAME=${identifier} -DINPUT=${source} -DOUTPUT=${identifier}.cpp
                -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
    target_sources(gs_schemas PRIVATE ${identifier}.cpp)
endforeach()
graphstep_folder(target USES gs_expressions gs_interpreter)

graphstep_folder(data USES gs_formats gs_interpreter)
graphstep_folder(verify USES gs_data)
target_link_libraries(gs_verify PRIVATE Eigen3::Eigen)
graphstep_folder(rewrite USES gs_target gs_verify)
graphstep_folder(language USES gs_formats gs_rewrite)
graphstep_folder(edit USES gs_formats gs_rewrite)
graphstep_folder(diff USES gs_formats gs_verify)

graphstep_folder(debugger USES gs_diff gs_edit gs_language)
target_compile_definitions(gs_debugger PUBLIC GRAPHSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(gs_debugger PRIVATE nlohmann_json::nlohmann_json)
# The packing of workspaces is slow to compile, and needs no speed.
set_source_files_properties(debugger/workspace/workspace_file.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
