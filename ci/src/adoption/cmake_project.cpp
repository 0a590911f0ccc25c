#include "adoption/cmake_project.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "storage/files.hpp"
#include "storage/json.hpp"
#include "system/subprocess.hpp"

namespace gpugate {
namespace {

using nlohmann::json;

json list_at(const json& object, const char* path) {
  return object.value(json::json_pointer(path), json::array());
}

// The harness brings Google Benchmark with it, so this finds both. A program under a renamed
// library has to be added by hand.
bool links_google_benchmark(const json& target) {
  return std::ranges::any_of(list_at(target, "/link/commandFragments"), [](const json& fragment) {
    const auto text = fragment.value("fragment", "");
    const auto file = text.substr(text.rfind('/') + 1);
    const auto library = file.substr(0, file.find('.'));
    return fragment.value("role", "") == "libraries" &&
           (library == "libbenchmark" || library == "libbenchmark_main" ||
            library == "-lbenchmark" || library == "-lbenchmark_main");
  });
}

bool is_dependency(const json& target) {
  return ("/" + target.at("paths").value("build", "")).find("/_deps/") != std::string::npos;
}

const json& release_configuration(const json& model) {
  const auto& all = model.at("configurations");
  const auto release =
      std::ranges::find_if(all, [](const json& one) { return one.value("name", "") == "Release"; });
  return release == all.end() ? all.at(0) : *release;
}

void read_targets(const std::filesystem::path& replies, const json& model, CMakeProject& project) {
  for (const auto& entry : release_configuration(model).at("targets")) {
    const auto target = read_json(replies / entry.at("jsonFile").get<std::string>());
    const auto name = target.value("name", "");
    if (is_dependency(target)) {
      project.builds_gpugate |= name == "gpugate";
      continue;
    }
    for (const auto& group : list_at(target, "/compileGroups")) {
      project.uses_cuda |= group.value("language", "") == "CUDA";
    }
    if (target.value("type", "") == "EXECUTABLE" && links_google_benchmark(target)) {
      project.benchmarks.push_back({name, target.at("artifacts").at(0).value("path", "")});
    }
  }
  std::ranges::sort(project.benchmarks, {}, &BenchmarkTarget::name);
}

// The file API tells neither of these, so a mention in the project's own CMake files counts.
void read_scripts(const std::filesystem::path& root, const json& files, CMakeProject& project) {
  for (const auto& input : files.at("inputs")) {
    const auto path = input.value("path", "");
    if (input.value("isExternal", false) || input.value("isGenerated", false) ||
        path.find("_deps/") != std::string::npos) {
      continue;
    }
    const auto text = read_file(root / path);
    const auto mentions = [&](std::string_view word) {
      return text.find(word) != std::string::npos;
    };
    project.excludes_targets |= mentions("EXCLUDE_FROM_ALL");
    project.uses_cuda |=
        mentions("enable_language(CUDA") || mentions("CUDAToolkit") || mentions("(CUDA ");
  }
}

bool has_ctest_tests(const std::filesystem::path& build) {
  const auto listing = run_command(
      {.argv = {"ctest", "--show-only=json-v1", "-C", "Release"}, .cwd = build.string()});
  return listing.ok() && !list_at(parse_json(listing.out, "ctest's output"), "/tests").empty();
}

// CMake names its index files so that the newest comes last.
std::filesystem::path newest_index(const std::filesystem::path& replies) {
  std::filesystem::path newest;
  for (const auto& file : list_folder(replies)) {
    if (file.filename().string().starts_with("index-")) {
      newest = std::max(newest, file);
    }
  }
  return newest;
}

}  // namespace

CMakeProject inspect_cmake_project(const std::filesystem::path& root,
                                   const std::filesystem::path& build,
                                   const std::vector<std::string>& configure) {
  const auto api = build / ".cmake/api/v1";
  write_file(api / "query/client-gpugate/codemodel-v2", "");
  write_file(api / "query/client-gpugate/cmakeFiles-v1", "");
  const auto configured =
      run_command({.argv = configure, .cwd = root.string(), .output = ChildOutput::merged});
  if (!configured.ok()) {
    throw InputError(fmt::format(
        "{}: cmake {}. Options that the project needs go last: gpugate init -- -DNAME=VALUE\n{}",
        root.string(), describe_ending(configured), last_lines(configured.out, 25)));
  }

  const auto replies = api / "reply";
  CMakeProject project{.has_tests = has_ctest_tests(build)};
  try {
    const auto index = read_json(newest_index(replies));
    const auto reply = [&](const char* query) {
      const auto& answer = index.at("reply").at("client-gpugate").at(query);
      return read_json(replies / answer.at("jsonFile").get<std::string>());
    };
    project.is_multi_config = index.at("cmake").at("generator").value("multiConfig", false);
    read_targets(replies, reply("codemodel-v2"), project);
    read_scripts(root, reply("cmakeFiles-v1"), project);
  } catch (const json::exception& error) {
    throw InputError(
        fmt::format("{}: CMake's reply is not as expected ({})", replies.string(), error.what()));
  }
  return project;
}

}  // namespace gpugate
