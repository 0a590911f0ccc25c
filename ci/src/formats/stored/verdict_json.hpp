#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "model/history.hpp"
#include "model/verdict.hpp"

namespace gpugate::formats {

inline constexpr int verdict_json_version = 1;

using Wording = std::function<std::string(const Reason&)>;

// Each reason stands as its sentence, and `reasons` maps those sentences to their codes and values.
// A number that is unknown or not finite is null.
nlohmann::json verdict_to_json(const Verdict& verdict, const Wording& words);

// Needs only `version`, `verdict` and each benchmark's `name` and `verdict`. Throws an InputError
// that names the file if it holds anything else than a verdict, or one of a newer version.
Verdict read_verdict(const std::filesystem::path& file);

// Each path is a verdict file, or a folder searched at any depth for verdict.json; a folder with
// none gives its own .json files. The verdict in `out_folder` is an earlier merge's, and is passed
// over in a search. A folder with no verdict gives a `broken` part: its job did not finish.
std::vector<VerdictPart> read_verdict_parts(const std::vector<std::filesystem::path>& paths,
                                            const std::filesystem::path& out_folder);

inline constexpr int history_json_version = 1;

nlohmann::json history_to_json(const History& history, const Wording& words);

// Needs only `changes`. Throws an InputError that names the file and the cause.
History read_history_json(const std::filesystem::path& file);

}  // namespace gpugate::formats
