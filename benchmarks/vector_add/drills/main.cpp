#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

#include "faults.hpp"
#include "gpugate/harness.hpp"

namespace vector_add::drills {
namespace {

double share_in(const std::string& text) {
  char* end = nullptr;
  const double share = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(share > 0 && share <= 1)) {
    throw std::invalid_argument("\"" + text + "\" is no share above 0 and up to 1, such as 0.03");
  }
  return share;
}

Choice choice_in(const std::string& setting) {
  if (setting.empty()) {
    return {};
  }
  const std::size_t colon = setting.find(':');
  const auto* drill = std::ranges::find(all_drills, setting.substr(0, colon), &Drill::name);
  if (drill == all_drills.end() || (colon != std::string::npos && drill->extra_share == 0)) {
    throw std::invalid_argument("there is no drill \"" + setting + "\"; --list-drills names them");
  }
  return {drill->fault,
          colon == std::string::npos ? drill->extra_share : share_in(setting.substr(colon + 1))};
}

}  // namespace
}  // namespace vector_add::drills

int main(int argc, char** argv) {
  using namespace vector_add::drills;
  if (argc == 2 && std::string_view(argv[1]) == "--list-drills") {
    for (const Drill& drill : all_drills) {
      std::cout << drill.name << '\t' << drill.verdict << '\t' << drill.filter << '\t'
                << drill.cause << '\t' << drill.description << '\t' << drill.counted_cause << '\n';
    }
    return 0;
  }
  try {
    const char* setting = std::getenv("GPUGATE_DRILL");
    add_rows(choice_in(setting == nullptr ? "" : setting));
  } catch (const std::exception& error) {
    std::cerr << "GPUGATE_DRILL: " << error.what() << '\n';
    return 2;
  }
  return gpugate::run_benchmarks(argc, argv);
}
