cmake_minimum_required(VERSION 3.22)
project(highwater VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A deterministic simulator of an Apache Kafka cluster")

option(HIGHWATER_TESTS "Build the tests" ON)
option(HIGHWATER_LIBFUZZER "Build highwater_input_fuzzer, which needs Clang" OFF)
option(HIGHWATER_LTO "Use link-time optimisation in GCC release builds" ON)
set(HIGHWATER_PROFILE OFF CACHE STRING "GCC's profile-guided optimisation: generate, use or OFF")
option(HIGHWATER_LIVE "Read live clusters, if librdkafka and OpenSSL are there" ON)
option(HIGHWATER_SERVE "Serve real clients, if OpenSSL and the four codecs are there" ON)
option(HIGHWATER_MIMALLOC "Link the program with mimalloc, which makes it quicker" ON)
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
  find_package(Iconv REQUIRED)
  find_package(Threads REQUIRED)
  find_library(LIBYAML yaml REQUIRED)
  find_path(LIBYAML_HEADERS yaml.h REQUIRED)
endif()

include(cmake/embed.cmake)
include(cmake/targets.cmake)

# Its headers are used up in the build, so users of the installed library do not need it.
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The layers, lowest first. Each links only what it may include.
highwater_layer(sim sim PUBLIC Boost::headers)
highwater_layer(base src/base PUBLIC highwater::sim PRIVATE fmt::fmt Iconv::Iconv)

highwater_layer(protocol src/kafka/protocol PUBLIC highwater::base PRIVATE fmt::fmt)
highwater_layer(config src/kafka/config PUBLIC highwater::protocol PRIVATE fmt::fmt)
highwater_layer(runtime src/kafka/runtime PUBLIC highwater::config)
highwater_layer(log src/kafka/log PUBLIC highwater::runtime)
highwater_layer(replication src/kafka/replication WITH history PUBLIC highwater::log)
highwater_layer(controller src/kafka/controller PUBLIC highwater::runtime PRIVATE fmt::fmt)
highwater_layer(membership src/kafka/membership PUBLIC highwater::runtime)
highwater_layer(kraft src/kafka/kraft PUBLIC highwater::controller highwater::membership
  PRIVATE fmt::fmt)
highwater_layer(zookeeper src/kafka/zookeeper PUBLIC highwater::controller highwater::membership
  PRIVATE fmt::fmt)
highwater_layer(coordinator src/kafka/coordinator PUBLIC highwater::runtime)
highwater_layer(broker src/kafka/broker PUBLIC highwater::replication highwater::kraft
                                               highwater::zookeeper highwater::coordinator)
highwater_layer(client src/kafka/client PUBLIC highwater::coordinator PRIVATE fmt::fmt)

highwater_layer(apps src/apps WITH mirror PUBLIC highwater::client)
highwater_layer(scenario src/scenario WITH json validate load
                PUBLIC highwater::config PRIVATE fmt::fmt ${json})
highwater_embed_scenarios(highwater_scenario)
if(NOT EMSCRIPTEN)
  highwater_layer(import src/scenario/import WITH deployment mirrors
                  PUBLIC highwater::scenario PRIVATE fmt::fmt ${LIBYAML})
  target_include_directories(highwater_import SYSTEM PRIVATE ${LIBYAML_HEADERS})
  include(cmake/live.cmake)
endif()
highwater_layer(observer src/observer PUBLIC highwater::log)
highwater_layer(audit src/audit WITH crossing PUBLIC highwater::observer)
highwater_layer(run src/run
                PUBLIC highwater::broker highwater::apps highwater::scenario highwater::audit)
highwater_layer(explore src/explore WITH fuzz sweep check PUBLIC highwater::run Threads::Threads)

highwater_layer(replay src/present/replay PUBLIC highwater::run)
highwater_layer(report src/present/report PUBLIC highwater::explore PRIVATE fmt::fmt ${json})
highwater_layer(viewer src/present/viewer
                PUBLIC highwater::replay highwater::report PRIVATE fmt::fmt ${json})

highwater_layer(course src/teach/course PUBLIC highwater::report PRIVATE fmt::fmt)
highwater_layer(shell src/teach/shell PUBLIC highwater::replay highwater::course PRIVATE fmt::fmt)
highwater_layer(playground src/teach/playground
                PUBLIC highwater::viewer highwater::shell PRIVATE fmt::fmt ${json})

if(NOT EMSCRIPTEN)
  include(cmake/serve.cmake)
endif()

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
