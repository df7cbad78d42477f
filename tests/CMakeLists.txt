find_package(Catch2 REQUIRED)

add_library(highwater_test_main STATIC support/main.cpp)
target_include_directories(highwater_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(highwater_test_main PUBLIC Catch2::Catch2)
target_compile_options(highwater_test_main PRIVATE -O0)

# One test program per folder. The remaining arguments are the libraries it links.
function(highwater_test folder)
  add_executable(test_${folder})
  highwater_sources(test_${folder} tests/${folder})
  # Optimising assertion macros costs far more time than it saves.
  target_compile_options(test_${folder} PRIVATE -O0)
  target_compile_definitions(test_${folder} PRIVATE HIGHWATER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${folder} PRIVATE highwater_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

highwater_test(sim highwater::sim)
highwater_test(protocol highwater::protocol)
highwater_test(log highwater::log)
highwater_test(controller highwater::controller)
highwater_test(kraft highwater::kraft)
highwater_test(client highwater::client)
highwater_test(scenario highwater::scenario fmt::fmt nlohmann_json::nlohmann_json)
highwater_test(broker highwater::report)
highwater_test(audit highwater::report)
highwater_test(cluster highwater::report fmt::fmt nlohmann_json::nlohmann_json)
