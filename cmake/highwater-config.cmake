# For find_package(highwater), which gives the target highwater::highwater.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG)
find_dependency(fmt 8)
find_dependency(Iconv)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/highwater-targets.cmake)
