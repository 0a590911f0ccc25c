#pragma once

#include <string>
#include <vector>

#include "measure/drivers/driver.hpp"

namespace gpugate::measure {

// Has any pytest that the command starts load our plugin.
void add_pytest_plugin(Command& command);

bool names_pytest(const std::vector<std::string>& argv);

// Whether this is how pytest ends when it is asked for Google Benchmark's list.
bool is_refusal_of_pytest(const CommandResult& answer);

// Lists the tests that use our fixture or pytest-benchmark's.
Listing list_tests(const Program& program, Seconds timeout);

}  // namespace gpugate::measure
