find_package(Boost REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(Threads REQUIRED)

add_library(gpugate_core STATIC)
gpugate_target_defaults(gpugate_core)
gpugate_add_folder(gpugate_core src)
target_include_directories(gpugate_core PUBLIC src)
target_compile_definitions(gpugate_core PRIVATE GPUGATE_VERSION="${PROJECT_VERSION}")
# yaml-cpp gave its target a namespace in 0.8.
target_link_libraries(gpugate_core PUBLIC
  Boost::headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

add_executable(gpugate)
gpugate_target_defaults(gpugate)
gpugate_add_folder(gpugate cli)
target_compile_definitions(gpugate PRIVATE GPUGATE_VERSION="${PROJECT_VERSION}")
# Optimising CLI11's templates would take longer than the rest of the build, and gain nothing.
target_compile_options(gpugate PRIVATE -O0)
# The linker keeps the first copy of an inline function, which must be the core's optimised one.
target_link_options(gpugate PRIVATE
  "LINKER:--whole-archive" "$<TARGET_FILE:gpugate_core>" "LINKER:--no-whole-archive")
target_link_libraries(gpugate PRIVATE gpugate_core CLI11::CLI11)
