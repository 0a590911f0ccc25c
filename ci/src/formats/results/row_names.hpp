#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/results.hpp"

namespace gpugate::formats {

// A Google Benchmark name without `iterations:8`, `repeats:9` and the like.
std::string row_name_of(std::string_view benchmark_name);

// The names of one program's benchmarks, in order. Where `row_name_of` would merge some, they keep
// the parts that tell them apart, or else are numbered.
std::vector<RowName> row_names_of(const std::vector<std::string>& benchmark_names);

// Makes equal names "gemm#1", "gemm#2" and so on.
void number_namesakes(std::vector<RowName>& names);

// Makes a name that several programs have "PROGRAM:NAME".
void separate_programs(std::vector<Process>& processes);

}  // namespace gpugate::formats
