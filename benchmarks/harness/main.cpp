#include "gpugate/harness/registration.hpp"

int main(int argc, char** argv) { return gpugate::run_benchmarks(argc, argv); }
