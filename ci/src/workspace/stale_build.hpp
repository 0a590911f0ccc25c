#pragma once

#include <string>

#include "formats/config/config.hpp"
#include "workspace/worktree.hpp"

namespace gpugate::workspace {

// A CMake cache keeps an option's value after its default, or a -D of the config, has changed.
// While this lives, the caches of the config's programs lack the project's options, so that its
// build sets them as in a fresh clone. Then each cache gets the user's values back.
class FreshOptions {
 public:
  explicit FreshOptions(const formats::Config& config);
  ~FreshOptions();
  FreshOptions(const FreshOptions&) = delete;
  FreshOptions& operator=(const FreshOptions&) = delete;

 private:
  InterruptGuard guard_;
  std::vector<std::filesystem::path> caches_;
};

// Removes whatever the build of commit `earlier` left in the tree that could make the next build
// differ from a fresh clone's. CMake knows when an object is out of date, so objects stay.
// `earlier` is empty where it is not known.
void forget_earlier_build(Worktree& tree, const std::string& earlier);

}  // namespace gpugate::workspace
