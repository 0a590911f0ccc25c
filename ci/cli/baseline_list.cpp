#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "commands.hpp"
#include "formats/config/config.hpp"
#include "render/text/text.hpp"

namespace gpugate::cli {
namespace {

struct BaselineListArguments {
  std::optional<std::string> folder;
  std::optional<std::string> config;
};

std::filesystem::path listed_folder(const BaselineListArguments& arguments) {
  if (arguments.folder) {
    return *arguments.folder;
  }
  const std::filesystem::path file =
      arguments.config.value_or(std::string{formats::default_config_name});
  if (!arguments.config && !std::filesystem::exists(file)) {
    return "baselines";
  }
  return formats::read_config(file).baselines;
}

}  // namespace

void add_baseline_list(CLI::App& group, int& /*exit_code*/) {
  const auto arguments = std::make_shared<BaselineListArguments>();
  CLI::App* command = group.add_subcommand("list", "Show the stored baselines");
  command->add_option("DIR", arguments->folder, "Their folder; by default, the config's")
      ->check(CLI::ExistingDirectory)
      ->type_name("");
  command
      ->add_option("--config", arguments->config, "The project's config; by default gpugate.yaml")
      ->type_name("FILE");
  command->footer(R"(Examples:
  gpugate baseline list
  gpugate baseline list ../library/baselines)");
  command->callback(
      [arguments] { std::cout << render::list_baselines(listed_folder(*arguments)); });
}

}  // namespace gpugate::cli
