set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Headers cost far more than our code, so a few files are compiled as one. Names in the unnamed namespaces of one
# library must therefore differ.
option(CMAKE_UNITY_BUILD "Compile several source files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# Without contraction, folded weights have the same bits on every machine.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off
                    -fno-semantic-interposition $<$<BOOL:${GRAPHSTEP_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 raises these inside std::string and std::variant (its bugs 105329 and 80635).
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

if(GRAPHSTEP_SANITIZE)
    add_compile_options(-O1 -gline-tables-only -fsanitize=${GRAPHSTEP_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${GRAPHSTEP_SANITIZE})
endif()

# With the compiler's macros, moc would read the C++20 parts of the standard library, which it cannot parse.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# graphstep_library(NAME SOURCES file... USES library...)
function(graphstep_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;USES")
    add_library(${name} STATIC ${library_SOURCES})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${library_USES})
endfunction()

# graphstep_folder(FOLDER [EXCEPT file...] USES library...) makes the library gs_FOLDER of all the code in a folder.
function(graphstep_folder folder)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" "EXCEPT;USES")
    file(REAL_PATH ${folder} path)
    cmake_path(GET path FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${path}/*.cpp ${path}/*.h)
    list(TRANSFORM library_EXCEPT PREPEND ${path}/)
    list(REMOVE_ITEM sources ${library_EXCEPT})
    graphstep_library(gs_${name} SOURCES ${sources} USES ${library_USES})
endfunction()
