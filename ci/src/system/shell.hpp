#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpugate {

// The word as a POSIX shell must be given it. Plain words stay as they are.
std::string shell_quote(std::string_view word);

// A command line that a user can paste.
std::string shell_join(const std::vector<std::string>& argv);

// The argv that has the shell run a command line.
std::vector<std::string> through_shell(const std::string& line);

}  // namespace gpugate
