#include "formats/json/json.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

using nlohmann::json;

std::string dump_plain(const json& value) {
  // The library's own digits are not always the fewest: 1.0023e-05 may come with 17.
  if (value.is_number_float() && std::isfinite(value.get<double>())) {
    return fmt::format("{}", value.get<double>());
  }
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string dump_value(const json& value, std::size_t indent) {
  if (value.is_primitive()) {
    return dump_plain(value);
  }
  std::vector<std::string> items;
  for (const bool plain : {true, false}) {
    for (const auto& item : value.items()) {
      if (plain == (value.is_array() || item.value().is_primitive())) {
        items.push_back((value.is_object() ? dump_plain(item.key()) + ": " : "") +
                        dump_value(item.value(), indent + 2));
      }
    }
  }
  constexpr std::size_t longest_line_bytes = 80;
  std::size_t bytes = indent;
  for (const std::string& item : items) {
    bytes += item.size() + 2;
  }
  const auto all_are = [&](auto test) { return std::all_of(value.begin(), value.end(), test); };
  const bool is_number_list = value.is_array() && all_are([](const json& item) {
                                return item.is_number() || item.is_null();
                              });
  const bool is_flat = all_are([](const json& item) { return item.is_primitive(); });
  const bool one_line = items.empty() || is_number_list || (is_flat && bytes <= longest_line_bytes);

  const std::string margin = one_line ? "" : '\n' + std::string(indent + 2, ' ');
  std::string text{value.is_array() ? '[' : '{'};
  for (const std::string& item : items) {
    if (&item != &items.front()) {
      text += one_line ? ", " : ",";
    }
    text += margin + item;
  }
  if (!one_line) {
    text += '\n' + std::string(indent, ' ');
  }
  return text + (value.is_array() ? ']' : '}');
}

}  // namespace

json parse_json(const JsonSpan& span, std::string_view source, const JsonFilter& keeps) {
  if (span.text().size() > largest_document_bytes) {
    throw InputError(fmt::format("{}: too large: the size limit for this kind of file is {}",
                                 source, bytes_text(largest_document_bytes)));
  }
  try {
    return json::parse(span.text(), keeps);
  } catch (const json::parse_error& error) {
    fail_to_parse(span, error.byte, source);
  } catch (const json::out_of_range&) {
    throw InputError(fmt::format("{}: holds a number that is too large", source));
  }
}

json parse_json(std::string_view text, std::string_view source, const JsonFilter& keeps) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) {
    throw InputError(fmt::format("{}: the file is empty", source));
  }
  if (text[first] != '{' && text[first] != '[') {
    throw InputError(fmt::format("{}: not a JSON document: it starts with {}", source,
                                 excerpt(text.substr(first))));
  }
  const JsonSpan span = scan_json(text, first, source);
  json document = parse_json(span, source, keeps);
  if (const std::string_view rest = trimmed(text.substr(span.end)); !rest.empty()) {
    throw InputError(fmt::format("{}: not valid JSON: {} follows its end", source, excerpt(rest)));
  }
  return document;
}

json read_json(const std::filesystem::path& path) {
  return parse_json(read_text(path, largest_document_bytes), printable(path.string()));
}

int require_version(const json& document, int newest, std::string_view what,
                    std::string_view source) {
  const auto version = document.find("version");
  if (version == document.end() || !version->is_number_integer() || *version < 1) {
    throw InputError(fmt::format("{}: not a gpugate {}: it has no version number", source, what));
  }
  if (*version > newest) {
    throw InputError(fmt::format(
        "{}: this {} has version {}, and this gpugate reads up to version {}; use a newer gpugate",
        source, what, version->dump(), newest));
  }
  return version->get<int>();
}

std::string json_problem(const std::exception& error) {
  const std::string message = printable(error.what());
  if (dynamic_cast<const json::exception*>(&error) == nullptr) {
    return message;
  }
  // As in "[json.exception.out_of_range.403] (/runs/0) key 'rows' not found".
  const auto between = [&](std::string_view before, std::string_view after) {
    const auto start = message.find(before);
    const std::string rest =
        start == std::string::npos ? "" : message.substr(start + before.size());
    return rest.substr(0, rest.find(after));
  };
  const std::string place = between("] (", ") ");
  const std::string key = between(" key '", "' not found");
  const std::string kind = between(" must be ", ", but is");
  if (!key.empty()) {
    return fmt::format("{} lacks the key \"{}\"", place.empty() ? "it" : place, key);
  }
  return fmt::format("{} is not of the {}", place.empty() ? "a value" : place,
                     kind.empty() ? "expected type" : "type " + kind);
}

void replace_nulls(json& numbers) {
  std::replace(numbers.begin(), numbers.end(), json(), json(NAN));
}

std::string dump_json(const json& document) { return dump_value(document, 0) + '\n'; }

}  // namespace gpugate::formats
