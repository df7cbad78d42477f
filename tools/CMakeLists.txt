if(EMSCRIPTEN)
  highwater_program(highwater_engine tools/wasm highwater::playground)
  target_link_options(highwater_engine PRIVATE
    -Oz --no-entry -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=worker -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB
    -sEXPORTED_FUNCTIONS=_highwater_answer,_free
    -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString)
  return()
endif()

# Natively too, so that the linter sees it.
add_library(highwater_exports OBJECT)
highwater_sources(highwater_exports tools/wasm)
target_link_libraries(highwater_exports PRIVATE highwater::playground)

if(HIGHWATER_MIMALLOC)
  find_package(mimalloc REQUIRED CONFIG)
  add_library(highwater_allocator OBJECT)
  highwater_sources(highwater_allocator tools/allocator)
  target_link_libraries(highwater_allocator PUBLIC mimalloc)
  set(allocator highwater_allocator)
endif()

find_library(LIBEDIT edit REQUIRED)
find_path(LIBEDIT_HEADERS editline/readline.h REQUIRED)
highwater_program(highwater tools/cli highwater::viewer highwater::course highwater::shell
                  highwater::live CLI11::CLI11 fmt::fmt ${LIBEDIT} ${allocator})
if(has_serve)
  target_link_libraries(highwater PRIVATE highwater::serve)
else()
  target_compile_definitions(highwater PRIVATE HIGHWATER_WITHOUT_SERVE)
endif()
target_include_directories(highwater SYSTEM PRIVATE ${LIBEDIT_HEADERS})
target_compile_options(highwater PRIVATE ${highwater_cold})
highwater_embed_viewer(highwater)
target_compile_definitions(highwater PRIVATE HIGHWATER_VERSION="${PROJECT_VERSION}")

# The benchmark sets its event loop beside ns-3's. Nothing else uses ns-3.
find_library(NS3_CORE ns3-core)
if(NS3_CORE)
  highwater_program(highwater_bench tools/bench
                    highwater::report highwater::import fmt::fmt ${NS3_CORE} ${allocator})
  set_target_properties(highwater_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

highwater_program(highwater_agreement tools/agreement
                  highwater::report CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(slow_disk MODULE EXCLUDE_FROM_ALL)
  highwater_sources(slow_disk tools/conformance/slow_disk)
  set_target_properties(slow_disk PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

highwater_program(highwater_soundness tools/soundness highwater::explore fmt::fmt)
set_target_properties(highwater_soundness PROPERTIES EXCLUDE_FROM_ALL ON)

add_library(highwater_readers OBJECT EXCLUDE_FROM_ALL)
highwater_sources(highwater_readers tools/input_fuzzer)
target_link_libraries(highwater_readers PUBLIC highwater::import highwater::shell)
if(has_serve)
  add_library(highwater_rig OBJECT EXCLUDE_FROM_ALL)
  highwater_sources(highwater_rig tools/input_fuzzer/rig)
  target_link_libraries(highwater_rig PUBLIC highwater::wire ${codecs})
  target_compile_options(highwater_rig PRIVATE -O0)
endif()
if(HIGHWATER_LIBFUZZER)
  # Only the layers that take input apart guide it. The simulation would drown them out.
  foreach(layer base config scenario import shell coordinator)
    target_compile_options(highwater_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(highwater_input_fuzzer)
  target_link_libraries(highwater_input_fuzzer PRIVATE highwater_readers -fsanitize=fuzzer)
  set_target_properties(highwater_input_fuzzer PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
if(HIGHWATER_LIBFUZZER AND has_serve)
  target_compile_options(highwater_wire PRIVATE -fsanitize=fuzzer-no-link)
  highwater_program(highwater_gateway_fuzzer tools/input_fuzzer/gateway
                    highwater_rig -fsanitize=fuzzer)
endif()
