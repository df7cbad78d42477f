cmake_minimum_required(VERSION 3.22)
project(highwater VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A deterministic simulator of an Apache Kafka cluster")

option(HIGHWATER_TESTS "Build the tests" ON)
option(HIGHWATER_LIBFUZZER "Build highwater_input_fuzzer, which needs Clang" OFF)
option(HIGHWATER_LTO "Use link-time optimisation in GCC release builds" ON)
option(HIGHWATER_VIEWER "Build the viewer for --html, which needs Node.js and npm" ON)

# CI uses these compilers, so a warning from them is new. Others may find more to warn of.
set(tested_compiler OFF)
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12\\.2|Clang 19)\\."
   AND NOT EMSCRIPTEN)
  set(tested_compiler ON)
endif()
option(HIGHWATER_WERROR "Treat warnings as errors" ${tested_compiler})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(EMSCRIPTEN)
  include(cmake/emscripten.cmake)
else()
  find_package(Boost 1.74 REQUIRED CONFIG)
  find_package(CLI11 REQUIRED)
  find_package(fmt 8 REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  find_package(Threads REQUIRED)
endif()

include(cmake/embed.cmake)
include(cmake/targets.cmake)

# Its headers are used up in the build, so users of the installed library do not need it.
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The layers, lowest first. Each links only what it may include.
highwater_layer(sim sim PUBLIC Boost::headers)
highwater_layer(protocol src/protocol PUBLIC highwater::sim PRIVATE fmt::fmt)
highwater_layer(log src/log PUBLIC highwater::protocol)
highwater_layer(controller src/controller PUBLIC highwater::protocol PRIVATE fmt::fmt)
highwater_layer(membership src/membership PUBLIC highwater::protocol)
highwater_layer(kraft src/kraft PUBLIC highwater::controller highwater::membership)
highwater_layer(zookeeper src/zookeeper PUBLIC highwater::controller highwater::membership)
highwater_layer(group src/group PUBLIC highwater::protocol)
highwater_layer(broker src/broker
                PUBLIC highwater::log highwater::kraft highwater::zookeeper highwater::group)
highwater_layer(client src/client PUBLIC highwater::group)
highwater_layer(scenario src/scenario
                PUBLIC highwater::protocol PRIVATE fmt::fmt ${json})
highwater_embed_scenarios(highwater_scenario)
highwater_layer(import src/import PUBLIC highwater::scenario PRIVATE fmt::fmt)
highwater_layer(audit src/audit PUBLIC highwater::log)
highwater_layer(cluster src/cluster
                PUBLIC highwater::broker highwater::client highwater::scenario highwater::audit)
highwater_layer(explore src/explore PUBLIC highwater::cluster Threads::Threads)
highwater_layer(replay src/replay PUBLIC highwater::cluster)
highwater_layer(report src/report
                PUBLIC highwater::explore PRIVATE fmt::fmt ${json})
highwater_layer(viewer src/viewer
                PUBLIC highwater::replay highwater::report
                PRIVATE fmt::fmt ${json})
highwater_layer(course src/course PUBLIC highwater::report PRIVATE fmt::fmt)
highwater_layer(shell src/shell PUBLIC highwater::replay highwater::course PRIVATE fmt::fmt)
highwater_layer(playground src/playground
                PUBLIC highwater::viewer highwater::course
                PRIVATE fmt::fmt ${json})

add_library(highwater_library INTERFACE)
add_library(highwater::highwater ALIAS highwater_library)
set_target_properties(highwater_library PROPERTIES EXPORT_NAME highwater)
target_include_directories(highwater_library INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(highwater_library INTERFACE highwater::report)
target_compile_features(highwater_library INTERFACE cxx_std_20)

add_subdirectory(tools)
if(EMSCRIPTEN)
  return()
endif()

include(cmake/install.cmake)

if(HIGHWATER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
