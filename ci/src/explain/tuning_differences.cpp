#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "explain/cause.hpp"
#include "support/text.hpp"

namespace gpugate::explain {
namespace {

// By kernel, the configuration that more than half of the processes chose: each tunes for itself.
std::map<std::string, std::string> usual_tunings(const std::vector<const Row*>& rows) {
  std::map<Tags::value_type, std::size_t> votes;
  std::map<std::string, std::string> usual;
  for (const Row* row : rows) {
    for (const auto& tag : row->tags) {
      if (tag.first.starts_with(tuning_tag) && 2 * ++votes[tag] > rows.size()) {
        usual.emplace(tag.first.substr(tuning_tag.size()), tag.second);
      }
    }
  }
  return usual;
}

// Of "BLOCK:64,num_warps:4", the settings that `other` lacks: "BLOCK=64".
std::string own_settings(const std::string& tuning, const std::string& other) {
  std::vector<std::string> settings = split_at(',', tuning);
  std::erase_if(settings, [shared = split_at(',', other)](const std::string& setting) {
    return std::ranges::count(shared, setting) > 0;
  });
  std::string text = fmt::format("{}", fmt::join(settings, ", "));
  std::ranges::replace(text, ':', '=');
  return text.empty() ? "the defaults" : text;
}

}  // namespace

Causes tuning_differences(const std::vector<const Row*>& base,
                          const std::vector<const Row*>& head) {
  const auto before = usual_tunings(base);
  Causes found;
  for (const auto& [kernel, now] : usual_tunings(head)) {
    if (const auto was = before.find(kernel); was != before.end() && was->second != now) {
      found.push_back({CauseKind::tuning, fmt::format("{} is tuned differently: {} in place of {}",
                                                      kernel, own_settings(now, was->second),
                                                      own_settings(was->second, now))});
    }
  }
  return found;
}

}  // namespace gpugate::explain
