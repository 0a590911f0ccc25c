# `cpack --preset release` makes a .deb and a tarball in build/packages.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gpugate project")
set(CPACK_PACKAGE_VENDOR "The gpugate project")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds, tests and times a project's benchmarks, compares them with a base commit\n"
    "or a stored baseline, and writes a report. Includes the benchmark harness.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The CUDA toolkit comes under too many package names to depend on.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libbenchmark-dev, python3, python3-jinja2, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, curl, g++")
include(CPack)
