#include "storage/json_events.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "storage/text.hpp"

namespace gpugate {
namespace {

bool is_json_blank(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

// The scan has bounded the nesting, and so the recursion. Escapes and odd numbers are rare, and
// are left to the library.
class JsonWalk {
 public:
  JsonWalk(const JsonSpan& span, std::string_view source, JsonEvents& events)
      : span_{&span}, source_{source}, events_{&events}, text_{span.text()} {}

  void value() {
    if (take('{')) {
      events_->open_object();
      items_until('}');
    } else if (take('[')) {
      events_->open_array();
      items_until(']');
    } else if (take('"')) {
      events_->text(rest_of_string());
    } else {
      bare_word();
    }
  }

 private:
  void items_until(char closing) {
    for (bool is_first = true; !take(closing); is_first = false) {
      if (!is_first) {
        expect(',');
      }
      if (closing == '}') {
        expect('"');
        events_->key(rest_of_string());
        expect(':');
      }
      value();
    }
    events_->close();
  }

  std::string_view rest_of_string() {
    const std::size_t first = at_;
    at_ = std::min(text_.find('"', first), text_.size());
    const std::string_view plain = text_.substr(first, at_ - first);
    if (plain.find('\\') == std::string_view::npos) {
      expect('"');
      return plain;
    }
    for (at_ = first; at_ < text_.size() && text_[at_] != '"';) {
      at_ += text_[at_] == '\\' ? 2 : 1;
    }
    expect('"');
    unescaped_ = by_library(first - 1).get<std::string>();
    return unescaped_;
  }

  void bare_word() {
    const std::size_t first = at_;
    while (at_ < text_.size() && text_[at_] != ',' && text_[at_] != '}' && text_[at_] != ']' &&
           !is_json_blank(text_[at_])) {
      ++at_;
    }
    const std::string_view word = text_.substr(first, at_ - first);
    if (word == "true" || word == "false") {
      events_->text(word);
    } else if (word == "null") {
      events_->number(NAN);
    } else if (const auto number = parse_number(word)) {
      events_->number(*number);
    } else {
      events_->number(by_library(first).get<double>());
    }
  }

  // The string or number that ends here.
  [[nodiscard]] nlohmann::json by_library(std::size_t first) const {
    auto token = nlohmann::json::parse(text_.substr(first, at_ - first), nullptr, false);
    if (text_.substr(first).starts_with('"') ? !token.is_string() : !token.is_number()) {
      fail_to_parse(*span_, std::max(at_, first + 1), source_);
    }
    return token;
  }

  bool take(char wanted) {
    while (at_ < text_.size() && is_json_blank(text_[at_])) {
      ++at_;
    }
    const bool is_next = at_ < text_.size() && text_[at_] == wanted;
    at_ += is_next ? 1 : 0;
    return is_next;
  }

  void expect(char wanted) {
    if (!take(wanted)) {
      fail_to_parse(*span_, at_ + 1, source_);
    }
  }

  const JsonSpan* span_;
  std::string_view source_;
  JsonEvents* events_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::string unescaped_;
};

}  // namespace

void walk_json(const JsonSpan& span, std::string_view source, JsonEvents& events) {
  JsonWalk{span, source, events}.value();
}

}  // namespace gpugate
