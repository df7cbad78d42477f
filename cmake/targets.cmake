find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Gives a target the sources of a folder, and the project's warnings.
#
# A folder compiles as one translation unit: most of a small file's cost, to the compiler and to
# the linter, is its library headers. File-local names must therefore be unique within a folder.
function(highwater_sources target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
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

# The hot path is many short functions across layers, so GCC's optimised programs are linked with
# link-time optimisation. The objects also hold ordinary code, which lets the tests link quickly.
set(highwater_lto "$<AND:$<BOOL:${HIGHWATER_LTO}>,$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>")

function(highwater_program name folder)
  add_executable(${name})
  highwater_sources(${name} ${folder})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE $<${highwater_lto}:-flto=auto -O3 -w>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# One layer of the architecture. The remaining arguments go to target_link_libraries.
function(highwater_layer name folder)
  add_library(highwater_${name} STATIC)
  add_library(highwater::${name} ALIAS highwater_${name})
  set_target_properties(highwater_${name} PROPERTIES EXPORT_NAME ${name})
  highwater_sources(highwater_${name} ${folder})
  target_include_directories(highwater_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(highwater_${name} ${ARGN})
  if(NOT name MATCHES "scenario|import|explore|replay|report|viewer|course|shell|playground")
    target_compile_options(highwater_${name} PRIVATE $<${highwater_lto}:-O3 -flto -ffat-lto-objects>)
  endif()
endfunction()
