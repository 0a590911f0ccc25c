#include "workspace/cmake.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <regex>

#include "formats/json/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"

namespace gpugate::workspace {
namespace {

using nlohmann::json;

constexpr const char* cmake_queries = ".cmake/api/v1/query/client-gpugate";

bool is_compiled_optimised(const json& target) {
  static const std::regex flag(R"((^| )-O([1-3sz]|fast)?( |$))");
  for (const json& group : target.value("compileGroups", json::array())) {
    for (const json& flags : group.value("compileCommandFragments", json::array())) {
      if (std::regex_search(flags.at("fragment").get<std::string>(), flag)) {
        return true;
      }
    }
  }
  return false;
}

Fingerprint facts_in(const CMakeReply& reply, const std::filesystem::path& program) {
  Fingerprint facts{.build_type = reply.is_multi_config() ? "" : reply.configuration().at("name")};
  const json toolchains = reply.object("toolchains-v1").at("toolchains");
  for (const char* language : {"CUDA", "CXX"}) {
    for (const json& toolchain : toolchains) {
      if (const std::string maker = toolchain.value("/compiler/id"_json_pointer, "");
          toolchain.at("language") == language && !maker.empty()) {
        facts.compiler += fmt::format("{}{} {}", facts.compiler.empty() ? "" : ", ",
                                      maker == "NVIDIA" ? "nvcc" : maker,
                                      toolchain.value("/compiler/version"_json_pointer, ""));
      }
    }
  }
  // CMake adds no optimisation to a build of no type, but nvcc optimises device code unasked.
  const bool is_debug = facts.build_type == "Debug";
  if (is_debug || (facts.build_type.empty() && !reply.is_multi_config() &&
                   !facts.compiler.starts_with("nvcc"))) {
    const std::vector<json> targets = reply.targets();
    const auto is_own = [&](const json& one) {
      return one.value("nameOnDisk", "") == program.filename();
    };
    if (const auto own = std::ranges::find_if(targets, is_own);
        own != targets.end() && is_compiled_optimised(*own)) {
      facts.optimized = true;
    } else if (is_debug || std::ranges::none_of(targets, is_compiled_optimised)) {
      facts.optimized = false;
    }
  }
  return facts;
}

}  // namespace

void ask_cmake(const std::filesystem::path& build) {
  for (const char* kind : {"codemodel-v2", "cmakeFiles-v1", "toolchains-v1"}) {
    write_file(build / cmake_queries / kind, "");
  }
}

// CMake names its index files so that the newest comes last.
CMakeReply::CMakeReply(const std::filesystem::path& build)
    : folder_(build / ".cmake/api/v1/reply") {
  std::filesystem::path newest;
  for (const auto& file : list_folder(folder_)) {
    newest = file.filename().string().starts_with("index-") ? std::max(newest, file) : newest;
  }
  index_ = formats::read_json(newest);
}

json CMakeReply::object(const char* kind) const {
  return formats::read_json(
      folder_ / index_.at("reply").at("client-gpugate").at(kind).at("jsonFile").get<std::string>());
}

json CMakeReply::configuration() const {
  const json all = object("codemodel-v2").at("configurations");
  const auto release =
      std::ranges::find_if(all, [](const json& one) { return one.value("name", "") == "Release"; });
  return release == all.end() ? all.at(0) : *release;
}

std::vector<json> CMakeReply::targets() const {
  std::vector<json> targets;
  for (const json chosen = configuration(); const json& entry : chosen.at("targets")) {
    targets.push_back(formats::read_json(folder_ / entry.at("jsonFile").get<std::string>()));
  }
  return targets;
}

bool CMakeReply::is_multi_config() const {
  return index_.value("/cmake/generator/multiConfig"_json_pointer, false);
}

Fingerprint build_facts_of(const std::filesystem::path& program) {
  auto build = program.parent_path();
  for (std::error_code ignored; !exists(build / "CMakeCache.txt", ignored);
       build = build.parent_path()) {
    if (!build.has_relative_path()) {
      return {};
    }
  }
  try {
    if (!exists(build / cmake_queries / "toolchains-v1")) {
      ask_cmake(build);
      run_command({.argv = {"cmake", build}, .timeout = std::chrono::minutes(5)});
    }
    return facts_in(CMakeReply(build), program);
  } catch (const InputError&) {       // the folder is read-only, or was moved here
  } catch (const json::exception&) {  // CMake is older than 3.20
  }
  return {};
}

}  // namespace gpugate::workspace
