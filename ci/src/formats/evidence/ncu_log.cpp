#include "formats/evidence/ncu_log.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <utility>

#include "formats/results/csv.hpp"
#include "support/kernel_name.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

// Every chip from Turing to Blackwell has these.
constexpr auto ncu_metric_names = std::to_array<std::pair<HardwareCounter, std::string_view>>({
    {HardwareCounter::instructions, "smsp__inst_executed.sum"},
    {HardwareCounter::thread_instructions, "smsp__thread_inst_executed.sum"},
    {HardwareCounter::dram_bytes, "dram__bytes.sum"},
    {HardwareCounter::load_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {HardwareCounter::load_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {HardwareCounter::store_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {HardwareCounter::store_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {HardwareCounter::shared_loads, "smsp__inst_executed_op_shared_ld.sum"},
    {HardwareCounter::shared_load_conflicts,
     "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"},
    {HardwareCounter::shared_stores, "smsp__inst_executed_op_shared_st.sum"},
    {HardwareCounter::shared_store_conflicts,
     "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"},
    {HardwareCounter::tensor_instructions, "sm__inst_executed_pipe_tensor.sum"},
    {HardwareCounter::tensor_cycles, "sm__pipe_tensor_cycles_active.sum"},
});

// The tool groups digits as the user's locale does: "1,234", "1.234,00" or "1234.000000". Every sum
// is whole, so a last group of other than three digits is an empty fraction.
std::optional<double> whole_number_in(std::string text) {
  const auto mark = text.find_last_of(".,");
  if (mark != std::string::npos && text.size() - mark != 4) {
    text.resize(mark);
  }
  if (text.find_first_of("0123456789") != 0) {
    return std::nullopt;  // "n/a"
  }
  std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
  return parse_number(text);
}

std::optional<CountedLaunch> launch_in(const std::vector<std::string>& header,
                                       const CsvRecord& record) {
  const auto field = [&](std::string_view title) {
    const auto column = std::ranges::find(header, title);
    return column == header.end() ? "" : record.fields[column - header.begin()];
  };
  // The line of units has no kernel.
  if (!record.closed || record.fields.size() != header.size() || field("Kernel Name").empty()) {
    return std::nullopt;
  }
  CountedLaunch launch{kernel_name(field("Kernel Name")), {.launches = 1}};
  for (const auto& [counter, metric] : ncu_metric_names) {
    if (const auto sum = whole_number_in(field(metric))) {
      launch.hardware.sums[counter] = *sum;
    }
  }
  return launch;
}

}  // namespace

std::string ncu_metrics() {
  return fmt::format("{}", fmt::join(ncu_metric_names | std::views::values, ","));
}

NcuLog parse_ncu_log(std::string_view text) {
  constexpr std::string_view error_mark = "==ERROR==";
  NcuLog log;
  std::vector<std::string> header;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.starts_with(error_mark)) {
      log.errors.push_back(printable(trimmed(line.substr(error_mark.size()))));
    } else if (line.starts_with(R"("ID",)")) {
      header = take_csv_record(line, ',').fields;
    } else if (auto launch = launch_in(header, take_csv_record(line, ','))) {
      log.launches.push_back(std::move(*launch));
    }
  }
  return log;
}

}  // namespace gpugate::formats
