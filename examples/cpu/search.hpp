#pragma once

#include <cstddef>
#include <vector>

// 0, 2, 4 and so on.
std::vector<int> evens(std::size_t count);

bool contains(const std::vector<int>& sorted, int value);
