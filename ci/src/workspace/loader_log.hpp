#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "support/subprocess.hpp"
#include "workspace/program.hpp"

namespace gpugate::workspace {

// What the dynamic loader did for a process and its children. It logs through wrapper scripts too,
// and only while it loads, but says nothing of a static program.
struct Loaded {
  std::set<std::filesystem::path> files;  // programs and libraries, with links resolved
  // The files that pytest imported, each with the end of its path that the import names: "a/b.py".
  std::map<std::filesystem::path, std::filesystem::path> modules;
  std::set<std::filesystem::path> copies;  // those of them that were installed from the project
  bool opened_card = false;
  // A program started itself again, as Google Benchmark does from 1.9.3 on to turn address
  // randomisation off.
  bool restarted = false;
};

void watch_loader(Command& command, const std::filesystem::path& scratch);

// Adds the logs that `program` left in `scratch`, and removes them.
void take_loader_logs(Loaded& loaded, const std::filesystem::path& scratch, const Program& program);

}  // namespace gpugate::workspace
