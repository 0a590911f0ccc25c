#include "commands/merge.hpp"

#include <optional>
#include <vector>

#include "commands/acceptances.hpp"
#include "commands/publish.hpp"
#include "formats/verdict_parts.hpp"
#include "judge/merge.hpp"

namespace gpugate::commands {

int run_merge(const MergeOptions& options) {
  const Verdict verdict = judge::merge_verdicts(
      formats::read_verdict_parts({options.paths.begin(), options.paths.end()}, options.out),
      how_to_accept("", options.out.empty() ? options.paths : std::vector{options.out}));
  return publish(verdict, std::nullopt, options.out, options.format);
}

}  // namespace gpugate::commands
