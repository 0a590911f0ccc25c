#include "search.hpp"

int main() {
  const auto values = evens(3);
  return contains(values, 4) && !contains(values, 3) && !contains(values, 6) ? 0 : 1;
}
