cmake_minimum_required(VERSION 3.22)
project(fork LANGUAGES CXX)

find_package(highwater 0.1 REQUIRED)

add_executable(fork main.cpp)
target_link_libraries(fork PRIVATE highwater::highwater)
