cmake_minimum_required(VERSION 3.22)
project(floating_ball LANGUAGES CXX)

find_package(meniscus 0.1 REQUIRED)
add_executable(floating_ball floating_ball.cpp)
target_link_libraries(floating_ball PRIVATE meniscus::meniscus)
