#pragma once

#include <map>
#include <string>
#include <vector>

#include "measure/suite/suite.hpp"

namespace gpugate::measure {

// Matches the base's programs with the head's, puts partners first and in one order, and names each
// row. What is ambiguous on one side is spelled out on both, so that the two still pair up.
void name_rows(Suite& head, Suite& base);

// Maps the `stored` names that the head's rows had before their entries were named, or were told
// apart by their commands.
std::vector<Rename> renames_from_entries(const Suite& head, std::set<std::string> stored);

// What a row that its program's result calls `own_name` is called among the rows of all programs.
std::string suite_name(const SuiteProgram& program, const std::string& own_name);

// For `Annotation::names`.
std::map<std::string, std::vector<std::string>> given_names(const SuiteProgram& program);

}  // namespace gpugate::measure
