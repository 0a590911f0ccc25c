#pragma once

#include <string_view>

#include "storage/json_scan.hpp"

namespace gpugate {

// Hears of a document's parts in their order. A text lasts only as long as the call.
class JsonEvents {
 public:
  JsonEvents() = default;
  JsonEvents(const JsonEvents&) = delete;
  JsonEvents(JsonEvents&&) = delete;
  JsonEvents& operator=(const JsonEvents&) = delete;
  JsonEvents& operator=(JsonEvents&&) = delete;
  virtual ~JsonEvents() = default;

  virtual void open_object() = 0;
  virtual void open_array() = 0;
  virtual void close() = 0;
  virtual void key(std::string_view name) = 0;
  virtual void text(std::string_view value) = 0;  // `true` and `false` too
  virtual void number(double value) = 0;          // NaN for `null`
};

// Parses without building a tree, for result files of hundreds of megabytes. It is several times
// faster than the library's event parser, which copies every character. Throws `InputError`.
void walk_json(const JsonSpan& span, std::string_view source, JsonEvents& events);

}  // namespace gpugate
