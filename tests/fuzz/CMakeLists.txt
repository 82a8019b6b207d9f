graphstep_library(gs_exercise SOURCES exercise.cpp USES gs_passes)

foreach(reader binary graphdef npy npz onnx rules target text workspace)
    if(GRAPHSTEP_FUZZ)
        add_executable(fuzz-${reader} ${reader}.cpp)
        target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    else()
        # Only compiled, so that they cannot rot.
        add_library(fuzz-${reader} OBJECT ${reader}.cpp)
    endif()
    target_link_libraries(fuzz-${reader} PRIVATE gs_exercise)
endforeach()
