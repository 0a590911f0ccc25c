#include "model/metric.hpp"

#include <algorithm>
#include <cmath>

namespace gpugate::inline model {

std::string metric_row_name(std::string_view benchmark, const Metric& metric) {
  return std::string(benchmark) + " [" + metric.counter + ']';
}

double cost_of(double value, Better better) { return better == Better::lower ? value : 1 / value; }

double change_of_value(double change_of_cost, Better better) {
  return cost_of(1 + change_of_cost, better) - 1;
}

double worsening(double base, double head, Better better) {
  if (base == head) {
    return 0;
  }
  if (base > 0 && head > 0) {
    return cost_of(head / base, better) - 1;
  }
  const double rise = (head - base) / std::max(std::abs(base), std::abs(head));
  if (better == Better::lower) {
    // A count that rises from zero counts from one, so that each further rise shows too.
    return base == 0 && head > 1 ? head : std::clamp(rise, -1.0, 1.0);
  }
  constexpr double whole_loss = -0.9999;  // reads as -100%, and still has a cost
  return cost_of(1 + std::clamp(rise, whole_loss, 1.0), better) - 1;
}

}  // namespace gpugate::inline model
