#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/results.hpp"
#include "protocol/middle_mean.hpp"

namespace gpugate::inline model {

// `values` must not be empty.
double median(std::span<const double> values);

double mean(std::span<const double> values);

using protocol::middle_mean;

// The standard deviation by the median distance from the median, which outliers do not move.
double robust_deviation(std::vector<double> values);

// The logarithm of each of `head` over the same place of `base`, as far as both go.
std::vector<double> log_ratios(std::span<const double> base, std::span<const double> head);

// That `drawn` of `all` things hold `hits` or more of the `marked` ones: Fisher's exact test.
double chance_of_at_least(std::size_t hits, std::size_t drawn, std::size_t marked, std::size_t all);

// The one time that stands for a measured row in its process: the median of its repetitions.
double median_seconds(const Row& row);

// The median over the processes of each row that was measured.
std::map<std::string, double> typical_seconds(const Side& side);

}  // namespace gpugate::inline model
