# cmake -DPROGRAM=… -DVERSION=… -DINPUT=….in -DOUTPUT=….1.gz -P ManPage.cmake
# The synopsis and the options are those of --help.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "-" "\\-" help "${help}")
string(REGEX REPLACE "\n  ([^ ]+( [^ ]+)*)  +([^\n]+)" "\n.TP\n.B \\1\n\\\\&\\3" help "${help}")
string(REGEX REPLACE "\n\n([^\n]+):\n" "\n.SS \\1\n" help "${help}")
string(REGEX MATCH "\n.SS Usage\n(.*)\n(.SS Look at a model.*)\n\nExit status" sections "${help}")
set(USAGE "${CMAKE_MATCH_1}")
set(OPTIONS "${CMAKE_MATCH_2}")
cmake_path(REMOVE_EXTENSION OUTPUT LAST_ONLY OUTPUT_VARIABLE page)
configure_file(${INPUT} ${page} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${OUTPUT} PATHS ${page} FORMAT raw COMPRESSION GZip)
