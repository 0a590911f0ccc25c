#pragma once

#include <string>

#include "workspace/worktree.hpp"

namespace gpugate::workspace {

// Removes whatever the build of commit `earlier` left in the tree that could make the next build
// differ from a fresh clone's. CMake knows when an object is out of date, so objects stay.
// `earlier` is empty where it is not known.
void forget_earlier_build(Worktree& tree, const std::string& earlier);

}  // namespace gpugate::workspace
