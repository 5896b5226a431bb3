# A project of its own, which builds against an installed consult.
cmake_minimum_required(VERSION 3.18)
project(consult_example C)

find_package(consult 0.1 REQUIRED)

add_executable(panel panel.c)
target_link_libraries(panel PRIVATE consult::consult)

add_executable(panel_static panel.c)
target_link_libraries(panel_static PRIVATE consult::static)
