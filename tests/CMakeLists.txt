find_package(Catch2 REQUIRED)

add_library(highwater_test_main STATIC support/main.cpp support/source.cpp)
set_source_files_properties(support/source.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIGHWATER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(highwater_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(highwater_test_main PUBLIC Catch2::Catch2)
target_compile_options(highwater_test_main PRIVATE -O0)

# One test program per folder. The remaining arguments are the libraries it links.
function(highwater_test folder)
  add_executable(test_${folder})
  highwater_sources(test_${folder} tests/${folder})
  # Optimising assertion macros costs far more time than it saves.
  target_compile_options(test_${folder} PRIVATE -O0)
  target_link_libraries(test_${folder} PRIVATE highwater_test_main ${ARGN})
  target_link_options(test_${folder} PRIVATE $<${highwater_lto}:-fno-lto>)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

highwater_test(sim highwater::sim)
highwater_test(protocol highwater::runtime)
highwater_test(log highwater::log)
highwater_test(replication highwater::replication)
highwater_test(controller highwater::controller)
highwater_test(kraft highwater::kraft)
highwater_test(group highwater::coordinator)
highwater_test(client highwater::apps)
highwater_test(scenario highwater::scenario fmt::fmt nlohmann_json::nlohmann_json)
highwater_test(import highwater::import)
if(has_live)
  highwater_test(live highwater::live ${LIBRDKAFKA})
endif()
highwater_test(broker highwater::report)
highwater_test(audit highwater::report fmt::fmt)
highwater_test(explore highwater::report)
highwater_test(cluster highwater::report fmt::fmt nlohmann_json::nlohmann_json)
highwater_test(transcripts highwater::report fmt::fmt nlohmann_json::nlohmann_json)
highwater_test(viewer highwater::viewer nlohmann_json::nlohmann_json)
highwater_test(course highwater::course)
highwater_test(shell highwater::playground nlohmann_json::nlohmann_json)
highwater_test(inputs highwater_readers)
add_test(NAME cli COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/cli_test.sh $<TARGET_FILE:highwater>)
add_test(NAME fuzz COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/fuzz_test.sh $<TARGET_FILE:highwater>)
foreach(script check completion output operator guide promtool serve teaching every_scenario)
  add_test(NAME ${script}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/${script}_test.sh $<TARGET_FILE:highwater>)
endforeach()
set_tests_properties(promtool serve PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME agreement COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/agreement_test.sh
                                $<TARGET_FILE:highwater_agreement>)
add_test(NAME layers COMMAND ${PROJECT_SOURCE_DIR}/tests/layers.sh)
add_test(NAME links COMMAND ${PROJECT_SOURCE_DIR}/tests/links.sh)
add_test(NAME mistakes_fit COMMAND ${PROJECT_SOURCE_DIR}/tools/figures/mistakes.sh --check)

# Here too, so that the linter sees it. The test below builds it against what was installed.
add_library(highwater_example OBJECT)
highwater_sources(highwater_example examples/fork)
target_link_libraries(highwater_example PRIVATE highwater::highwater)

if(CMAKE_BUILD_TYPE STREQUAL Release AND HIGHWATER_VIEWER)
  add_test(NAME packages
           COMMAND ${PROJECT_SOURCE_DIR}/tests/install/packages_test.sh ${PROJECT_BINARY_DIR})
endif()
