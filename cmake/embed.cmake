# Writes the files of ROOT's data/, ui/ and integrations/pi/ into OUTPUT, as the table that
# src/base/embed.h declares.
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/data/* ${ROOT}/ui/* ${ROOT}/integrations/pi/*)
if(NOT EXISTS ${ROOT}/integrations/pi/consult.js)
  message(FATAL_ERROR "integrations/pi is missing from this copy of the source.")
endif()
list(REMOVE_ITEM paths ui/README.md)
list(SORT paths)
list(LENGTH paths count)

set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS paths)
  string(REGEX REPLACE "^data/(.*)" "\\1" name ${path})
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)file${index}},\n")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE ${OUTPUT} "#include \"base/embed.h\"\n\n${arrays}\n"
     "const struct embedded_file embedded_files[] = {\n${rows}};\n"
     "const size_t embedded_file_count = ${count};\n")
