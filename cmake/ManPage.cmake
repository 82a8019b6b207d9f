# cmake -DPROGRAM=… -DVERSION=… -DINPUT=….in -DOUTPUT=….1.gz -P ManPage.cmake
# The synopsis and the options are those of --help.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "-" "\\-" help "${help}")
foreach(section Usage Options)
    string(REGEX MATCH "${section}:(\n  [^\n]+)+" lines "${help}")
    string(REPLACE "${section}:" "" lines "${lines}")
    string(REGEX REPLACE "\n  ([^ ]+( [^ ]+)*)  +([^\n]+)" ".TP\n.B \\1\n\\\\&\\3\n" lines "${lines}")
    string(TOUPPER ${section} variable)
    string(STRIP "${lines}" ${variable})
endforeach()
cmake_path(REMOVE_EXTENSION OUTPUT LAST_ONLY OUTPUT_VARIABLE page)
configure_file(${INPUT} ${page} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${OUTPUT} PATHS ${page} FORMAT raw COMPRESSION GZip)
