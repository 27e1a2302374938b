# cmake -DINPUT=FILE -DOUTPUT=FILE -P Embed.cmake: writes a file's bytes as a C initialiser list.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${hex}")
file(WRITE ${OUTPUT} "${bytes}")
