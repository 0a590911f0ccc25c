#include "commands/hosting/http.hpp"

#include <fmt/format.h>
#include <cstddef>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::commands {

HttpReply send_request(const HttpRequest& request) {
  // Any user can read a command line, so the token goes through a private folder.
  const TemporaryFolder scratch;
  const auto file_with = [&](const char* name, const std::string& content) {
    write_file(scratch.path() / name, content);
    return "@" + (scratch.path() / name).string();
  };
  const auto headers = fmt::format(
      "Authorization: Bearer {}\nAccept: application/json\nContent-Type: application/json\n",
      request.token);
  Command curl{.argv = {"curl", "--silent", "--show-error", "--globoff", "--max-time", "60",
                        "--proto", "=http,https", "--user-agent", "gpugate", "--write-out",
                        "%{http_code}", "--header", file_with("headers", headers), "--request",
                        request.method, "--url", request.url}};
  if (!request.json.empty()) {
    curl.argv.insert(curl.argv.end(), {"--data-binary", file_with("body", request.json)});
  }
  const auto result = run_command(curl);
  constexpr std::size_t status_digits = 3;
  if (!result.ok() || result.out.size() < status_digits) {
    throw InputError(fmt::format("{}: curl {}. {}", request.url, describe_ending(result),
                                 last_lines(result.err, 1)));
  }
  const auto end = result.out.size() - status_digits;
  return {.status = static_cast<int>(parse_number(result.out.substr(end)).value_or(0)),
          .body = result.out.substr(0, end)};
}

}  // namespace gpugate::commands
