# Adds to a target one source that includes a generated file.
function(highwater_embed target source included)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  add_library(${target}_text OBJECT ${PROJECT_SOURCE_DIR}/${source} ${generated}/${included})
  target_include_directories(${target}_text PRIVATE
                             ${generated} $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  highwater_warnings(${target}_text)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_text>)
endfunction()

# Compiles scenarios/**/*.json into a target, as the rows of built_in_scenarios.inc.
function(highwater_embed_scenarios target)
  set(folder ${PROJECT_SOURCE_DIR}/scenarios)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_scenarios.cmake)
  file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS ${folder}/*.json)

  # Rewritten only when the set of files changes, so that removing one counts as a change.
  file(CONFIGURE OUTPUT ${generated}/scenario_files.txt CONTENT "${scenarios}" @ONLY)

  add_custom_command(
    OUTPUT ${generated}/built_in_scenarios.inc
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${generated}/built_in_scenarios.inc
            -P ${script}
    DEPENDS ${scenarios} ${script} ${generated}/scenario_files.txt
    COMMENT "Embedding the built-in scenarios"
    VERBATIM)

  highwater_embed(${target} src/scenario/load/built_in.cpp built_in_scenarios.inc)
endfunction()

# Bundles tools/web, and compiles the page into a target as the bytes of viewer_page.inc.
function(highwater_embed_viewer target)
  set(web ${PROJECT_SOURCE_DIR}/tools/web)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  highwater_embed(${target} tools/cli/html_file.cpp viewer_page.inc)
  if(NOT HIGHWATER_VIEWER)
    file(CONFIGURE OUTPUT ${generated}/viewer_page.inc CONTENT "")
    return()
  endif()

  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "The viewer needs Node.js and npm. -DHIGHWATER_VIEWER=OFF does without it.")
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/* ${web}/scripts/*)
  add_custom_command(
    OUTPUT ${generated}/viewer_page.inc
    COMMAND ${web}/install.sh
    COMMAND ${NPM} run --silent bundle -- viewer ${generated}/viewer_page.inc
    DEPENDS ${sources} ${web}/package-lock.json
    WORKING_DIRECTORY ${web}
    COMMENT "Bundling the viewer"
    VERBATIM)
endfunction()
