#include "commands/drill_list.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iterator>
#include <sstream>

#include "support/error.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::commands {

std::vector<Drill> parse_drills(const std::string& text, const std::string& program) {
  std::vector<Drill> drills;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.find('\t') == std::string::npos) {
      continue;
    }
    Drill& drill = drills.emplace_back();
    std::string expected;
    std::istringstream fields(line);
    for (auto* field : {&drill.name, &expected, &drill.filter, &drill.cause, &drill.description,
                        &drill.counted_cause}) {
      std::getline(fields, *field, '\t');
    }
    const auto outcome = value_named<Outcome>(expected);
    if (drill.name.empty() || !outcome) {
      throw InputError(
          fmt::format("{} --list-drills: \"{}\" does not start with a name and a verdict", program,
                      printable(line)));
    }
    drill.expected = *outcome;
  }
  if (drills.empty()) {
    throw InputError(fmt::format("{} lists no drill under --list-drills", program));
  }
  return drills;
}

std::vector<Drill> choose_drills(const std::vector<Drill>& drills,
                                 const std::vector<std::string>& wanted) {
  const auto bare = [](const std::string& name) { return name.substr(0, name.find(':')); };
  std::vector<Drill> chosen;
  for (const auto& name : wanted) {
    const auto found = std::ranges::find_if(
        drills, [&](const Drill& drill) { return bare(drill.name) == bare(name); });
    if (found == drills.end()) {
      std::vector<std::string> names;
      std::ranges::transform(drills, std::back_inserter(names), &Drill::name);
      throw InputError(fmt::format("--only: there is no drill \"{}\"; there are {}", name,
                                   list_text(names, names.size())));
    }
    chosen.emplace_back(*found).name = name;
  }
  return wanted.empty() ? drills : chosen;
}

}  // namespace gpugate::commands
