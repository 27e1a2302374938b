# cmake -DINPUT=FILE -DOUTPUT=FILE -P Embed.cmake: writes a file's bytes as a C initialiser list.
file(READ ${INPUT} hex HEX)
string(REPEAT "0x..," 20 line)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "${bytes}\n")
