#include "check/bisect_step.hpp"

#include <cmath>
#include <sstream>

namespace gpugate {

Level level_of(const RowVerdict& row, double slowdown) {
  const double halfway = std::sqrt(1 + slowdown) - 1;  // times vary by factors
  if (row.low && *row.low > halfway) {
    return Level::bad;
  }
  return row.high && *row.high < halfway ? Level::good : Level::unsure;
}

std::vector<std::string> suspects_in(const std::string& output) {
  constexpr std::size_t shortest_hash = 40;
  std::vector<std::string> suspects;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const std::string hash = line.substr(0, line.find_first_not_of("0123456789abcdef"));
    if (hash.size() < shortest_hash) {
      continue;
    }
    if (line.starts_with(hash + " is the first")) {
      return {hash};
    }
    if (line == hash) {
      suspects.push_back(hash);
    }
  }
  return suspects;
}

}  // namespace gpugate
