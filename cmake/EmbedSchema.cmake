# cmake -DNAME=… -DINPUT=….bfbs -DOUTPUT=….cpp -P EmbedSchema.cmake
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
file(WRITE ${OUTPUT} "namespace gs::compiled {
alignas(16) static const unsigned char ${NAME}Bytes[] = {${bytes}};
extern const unsigned char* const ${NAME};
const unsigned char* const ${NAME} = ${NAME}Bytes;
}
")
