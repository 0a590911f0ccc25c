#include "storage/json_events.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "refusal.hpp"

namespace gpugate {
namespace {

class EventLog final : public JsonEvents {
 public:
  void open_object() override { log_ += '{'; }
  void open_array() override { log_ += '['; }
  void close() override { log_ += ')'; }
  void key(std::string_view name) override { log_ += fmt::format("{}=", name); }
  void text(std::string_view value) override { log_ += fmt::format("<{}>", value); }
  void number(double value) override { log_ += fmt::format("{};", value); }

  [[nodiscard]] const std::string& log() const { return log_; }

 private:
  std::string log_;
};

std::string events_of(const std::string& text) {
  EventLog events;
  walk_json(scan_json(text, 0, "x"), "x", events);
  return events.log();
}

constexpr const char* every_kind_of_value = R"({"a\"": [1, -2.5e-3, 1e-999, NaN, true, {}, []],)"
                                            "\r\n\t"
                                            R"("b" : "\u00e9\ud83d\ude00\\", "": ""})";

TEST(JsonEvents, ComeInOrderWithEscapesUndone) {
  EXPECT_EQ(events_of(every_kind_of_value), "{a\"=[1;-0.0025;0;nan;<true>{)[))b=<é😀\\>=<>)");
}

TEST(JsonEvents, ADocumentCutAnywhereIsTruncated) {
  const std::string whole = every_kind_of_value;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(refusal_of([&] { events_of(whole.substr(0, size)); }),
                testing::HasSubstr(": truncated: "))
        << size;
  }
}

TEST(JsonEvents, AMalformedDocumentIsRefusedWithItsLine) {
  for (const std::string inside : {"1,", ",1", "1 2", "1x", "+1", "1e999", "tru", "{1: 2}", "{]",
                                   R"({"a" 1})", R"({"a":})", R"({"a":1,})", R"("\ud83d")"}) {
    EXPECT_THAT(refusal_of([&] { events_of("[\n" + inside + "]"); }),
                testing::StartsWith("x:2: not valid JSON"))
        << inside;
  }
}

}  // namespace
}  // namespace gpugate
