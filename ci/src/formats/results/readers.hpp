#pragma once

#include "formats/results/result_text.hpp"
#include "model/results.hpp"

namespace gpugate::formats {

// Each format has a quick test and a reader, which throws `InputError`.

bool is_google_benchmark_json(const ResultText& file);
Process read_google_benchmark_json(const ResultText& file);

bool is_google_benchmark_csv(const ResultText& file);
Process read_google_benchmark_csv(const ResultText& file);

bool is_pytest_benchmark_json(const ResultText& file);
Process read_pytest_benchmark_json(const ResultText& file);

bool is_nvbench_json(const ResultText& file);
Process read_nvbench_json(const ResultText& file);

}  // namespace gpugate::formats
