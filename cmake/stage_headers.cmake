# Run with -P. Copies highwater.hpp and all that it includes from SOURCE to OUTPUT. In the copies,
# "log/log.hpp" reads "highwater/log/log.hpp", so that such names stay off a user's include path.
cmake_minimum_required(VERSION 3.22)

function(stage header)
  if(EXISTS ${OUTPUT}/${header})
    return()
  endif()
  find_file(path ${header} PATHS ${SOURCE}/include/highwater ${SOURCE}/src ${SOURCE}
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(READ ${path} text)
  unset(path)
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  string(REPLACE "#include \"" "#include \"highwater/" text "${text}")
  file(WRITE ${OUTPUT}/${header} "${text}")
  list(TRANSFORM includes REPLACE "#include \"" "")
  foreach(included IN LISTS includes)
    stage(${included})
  endforeach()
endfunction()

file(REMOVE_RECURSE ${OUTPUT})
stage(highwater.hpp)
