# The libraries, for WebAssembly. They are used as headers, from a folder that holds no C library:
# the system's own would hide Emscripten's.
set(HIGHWATER_HEADERS "" CACHE PATH "A folder with boost/, fmt/ and nlohmann/")
if(NOT EXISTS ${HIGHWATER_HEADERS}/boost)
  message(FATAL_ERROR "Set HIGHWATER_HEADERS to a folder with boost/, fmt/ and nlohmann/")
endif()

foreach(library Boost::headers fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json Threads::Threads)
  add_library(${library} INTERFACE IMPORTED)
  target_include_directories(${library} INTERFACE ${HIGHWATER_HEADERS})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)
