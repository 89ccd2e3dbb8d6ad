cmake_minimum_required(VERSION 3.20)
project(counter CXX)

find_package(cxxray REQUIRED)

add_executable(counter main.cpp)
target_include_directories(counter PRIVATE include)
cxxray_add_reflection(counter HEADERS include/counter.hpp)
