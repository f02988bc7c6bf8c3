# Builds on its own against an installed cltensor, and with the project's tests.
cmake_minimum_required(VERSION 3.21)
project(cltensor_embedding C)
if(NOT TARGET cltensor::cltensor)
  find_package(cltensor REQUIRED)
endif()
find_package(OpenCL REQUIRED)

add_executable(own_kernel own_kernel.c)
target_link_libraries(own_kernel PRIVATE cltensor::cltensor OpenCL::OpenCL)
add_executable(two_devices two_devices.c)
target_link_libraries(two_devices PRIVATE cltensor::cltensor)
