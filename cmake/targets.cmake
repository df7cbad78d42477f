find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, another checkout gets the same objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

# These take in generated text, so each is a translation unit of its own: editing a scenario or the
# viewer then recompiles next to nothing, and nothing else waits for the text.
set(highwater_compiled_apart "src/scenario/load/built_in.cpp|tools/cli/html_file.cpp")

function(highwater_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
    -Wno-missing-field-initializers
    $<$<BOOL:${HIGHWATER_WERROR}>:-Werror>
    # Clang objects to the insides of libstdc++ 12's stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    # GCC misreads the inline buffer of Boost's small_vector as the whole of its storage, sees
    # overlaps in a literal plus a string, and takes a unity build's included sources for headers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread -Wno-stringop-overflow -Wno-array-bounds
                             -Wno-restrict -Wno-maybe-uninitialized -Wno-subobject-linkage>)
endfunction()

# Gives a target the sources of a folder and of the subfolders named after it, and the project's
# warnings.
#
# A folder compiles as one translation unit: most of a small file's cost, to the compiler and to
# the linter, is its library headers. File-local names must therefore be unique within a folder.
# CMake's own unity files hold absolute paths, which ccache cannot share between checkouts.
function(highwater_sources target folder)
  foreach(kind cpp hpp)
    set(patterns *.${kind})
    foreach(subfolder IN LISTS ARGN)
      list(APPEND patterns ${subfolder}/*.${kind})
    endforeach()
    list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
    file(GLOB ${kind} CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  endforeach()
  set(includes "")
  # Headers too, because the linter reads each only with its own folder.
  foreach(file IN LISTS cpp hpp)
    if(NOT file MATCHES ${highwater_compiled_apart})
      string(APPEND includes "#include \"${file}\"\n")
    endif()
  endforeach()
  set(unit ${PROJECT_BINARY_DIR}/units/${folder}/all.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  highwater_warnings(${target})
endfunction()

# The hot path is many short functions across layers, so GCC's optimised programs are linked with
# link-time optimisation. The objects also hold ordinary code, which lets the tests link quickly.
set(highwater_lto "$<AND:$<BOOL:${HIGHWATER_LTO}>,$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>")

# For code that takes no part in playing a run. Without LTO the aim is a quick build.
set(highwater_cold
    "$<$<AND:$<NOT:$<BOOL:${HIGHWATER_LTO}>>,$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O1>")

# For code that does. A profile is kept beside its object, where ccache would not look.
function(highwater_hot target)
  if(HIGHWATER_PROFILE STREQUAL generate)
    target_compile_options(${target} PRIVATE -O3 -fprofile-generate)
    target_link_options(${target} INTERFACE -fprofile-generate)
  else()
    target_compile_options(${target} PRIVATE $<${highwater_lto}:-O3 -flto -ffat-lto-objects>)
  endif()
  if(HIGHWATER_PROFILE STREQUAL use)
    target_compile_options(${target} PRIVATE -fprofile-use -fprofile-partial-training)
  endif()
  if(HIGHWATER_PROFILE)
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
endfunction()

function(highwater_program name folder)
  add_executable(${name})
  highwater_sources(${name} ${folder})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE $<${highwater_lto}:-flto=auto -O3 -w>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# One layer of the architecture: a folder WITH some of its subfolders, and what it links.
function(highwater_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "WITH;PUBLIC;PRIVATE")
  add_library(highwater_${name} STATIC)
  add_library(highwater::${name} ALIAS highwater_${name})
  set_target_properties(highwater_${name} PROPERTIES EXPORT_NAME ${name})
  highwater_sources(highwater_${name} ${folder} ${layer_WITH})
  target_include_directories(highwater_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(highwater_${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  if(folder MATCHES "^src/(base|kafka/config|scenario|explore|present|teach|wire|serve)")
    target_compile_options(highwater_${name} PRIVATE ${highwater_cold})
  else()
    highwater_hot(highwater_${name})
  endif()
endfunction()
