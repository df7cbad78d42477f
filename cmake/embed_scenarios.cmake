# Run with -P. Writes a C++ initialiser {name, folder, text} to OUTPUT for each scenario in FOLDER.
cmake_minimum_required(VERSION 3.22)

file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*.json)
list(SORT files)

set(rows "")
set(names "")
foreach(file IN LISTS files)
  cmake_path(GET file STEM LAST_ONLY name)
  cmake_path(GET file PARENT_PATH parent)
  if(name IN_LIST names)
    message(FATAL_ERROR "Two scenarios are named ${name}; one is scenarios/${file}")
  endif()
  list(APPEND names ${name})

  file(READ ${FOLDER}/${file} bytes HEX)
  string(LENGTH "${bytes}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND rows "{\"${name}\", \"${parent}\", {\"${escaped}\", ${size}}},\n")
endforeach()

file(WRITE ${OUTPUT} "${rows}")
