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

  # A translation unit of its own: editing a scenario then recompiles next to nothing.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/scenario/built_in.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${generated}/built_in_scenarios.inc)
  target_include_directories(${target} PRIVATE ${generated})
endfunction()
