# cmake -DNAME=… -DINPUT=… -DOUTPUT=….cpp -P EmbedFile.cmake
# A zero follows the bytes, so that a text can be read as a C string.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
file(WRITE ${OUTPUT} "namespace gs::compiled {
alignas(16) static const unsigned char ${NAME}Bytes[] = {${bytes}0};
extern const unsigned char* const ${NAME};
const unsigned char* const ${NAME} = ${NAME}Bytes;
}
")
