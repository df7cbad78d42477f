if(EMSCRIPTEN)
  highwater_program(highwater_engine tools/wasm highwater::playground)
  target_link_options(highwater_engine PRIVATE
    --no-entry -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=worker -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB
    -sEXPORTED_FUNCTIONS=_highwater_answer,_free
    -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString)
  return()
endif()

# Natively too, so that the linter sees it.
add_library(highwater_exports OBJECT)
highwater_sources(highwater_exports tools/wasm)
target_link_libraries(highwater_exports PRIVATE highwater::playground)

find_library(LIBEDIT edit REQUIRED)
find_path(LIBEDIT_HEADERS editline/readline.h REQUIRED)
highwater_program(highwater tools/cli highwater::viewer highwater::course highwater::shell
                  highwater::import CLI11::CLI11 fmt::fmt ${LIBEDIT})
target_include_directories(highwater SYSTEM PRIVATE ${LIBEDIT_HEADERS})
highwater_embed_viewer(highwater)
target_compile_definitions(highwater PRIVATE HIGHWATER_VERSION="${PROJECT_VERSION}")

highwater_program(highwater_bench tools/bench highwater::explore highwater::import fmt::fmt)

highwater_program(highwater_agreement tools/agreement
                  highwater::report CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
