#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "tracing/session.hpp"

namespace gpugate::tracing {

// A library loaded at run time. It is never unloaded: CUDA's libraries leave threads and exit
// handlers behind.
class SharedLibrary {
 public:
  // Loads the first of `candidates` that loads, or throws `TracingUnavailable` with `complaint`.
  SharedLibrary(const std::vector<std::string>& candidates, const std::string& complaint) {
    for (const auto& candidate : candidates) {
      handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) {
        path_ = candidate;
        return;
      }
    }
    throw TracingUnavailable(complaint);
  }

  template <typename Pointer>
  Pointer find(const char* name) const {
    void* const symbol = dlsym(handle_, name);
    if (symbol == nullptr) {
      throw TracingUnavailable(path_ + " lacks " + name + "; CUDA 12 or later is needed");
    }
    return reinterpret_cast<Pointer>(symbol);
  }

 private:
  void* handle_ = nullptr;
  std::string path_;
};

}  // namespace gpugate::tracing

// Declares a member that points to the function of that name in the member `library`. The name
// passes through a second macro because cuda.h renames some functions to their newest version.
#define GPUGATE_IMPORT(name) GPUGATE_IMPORT_RENAMED(name)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator
#define GPUGATE_IMPORT_RENAMED(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)
