#include "explain/sass.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "support/text.hpp"

namespace gpugate::explain {
namespace {

// Takes the text up to the next `separator`, and the separator, off the front of `text`.
std::string_view take_until(std::string_view& text, char separator) {
  const auto end = std::min(text.find(separator), text.size());
  const auto taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

std::int64_t figure_after(std::string_view line, std::string_view label) {
  std::int64_t figure = 0;
  if (const auto at = line.find(label); at != std::string_view::npos) {
    std::from_chars(line.data() + at + label.size(), line.data() + line.size(), figure);
  }
  return figure;
}

// From the modifiers of an opcode: "E.128.CONSTANT".
int access_bits(std::string_view modifiers) {
  static const std::map<std::string_view, int> widths{
      {"U8", 8}, {"S8", 8}, {"U16", 16}, {"S16", 16}, {"64", 64}, {"128", 128}, {"256", 256}};
  while (!modifiers.empty()) {
    if (const auto width = widths.find(take_until(modifiers, '.')); width != widths.end()) {
      return width->second;
    }
  }
  return 32;
}

void blank_between(std::string& text, std::string_view opening, char closing) {
  for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    at += opening.size();
    text.erase(at, text.find(closing, at) - at);
  }
}

// Branch targets count from the kernel's start, so they stay. These move when other code does.
std::string without_addresses(std::string_view instruction) {
  std::string text(instruction);
  blank_between(text, "c[0x3][", ']');  // __constant__ variables
  blank_between(text, "c[0x4][", ']');  // the table of __device__ variables' addresses
  blank_between(text, "`(", ')');       // symbols and labels
  blank_between(text, "32@lo(", ')');
  blank_between(text, "32@hi(", ')');
  blank_between(text, "CALL.ABS", ';');
  return text;
}

class SassReader {
 public:
  void read_line(std::string_view line) {
    if (line.starts_with("/*")) {
      const auto start = line.find("*/");
      const auto end = line.find(';');
      if (kernel_ != nullptr && start < end && end != std::string_view::npos) {
        read_instruction(trimmed(line.substr(start + 2, end - start - 2)));
      }
    } else if (line.starts_with("Function : ")) {
      take_until(line, ':');
      start_code(std::string(trimmed(line)));
    } else if (line.starts_with("Function ")) {
      take_until(line, ' ');
      symbol_ = take_until(line, ':');
    } else if (line.starts_with("REG:") && line.find("CONSTANT[0]") != std::string_view::npos) {
      // Only a kernel has bank 0, which holds its parameters.
      kernels_[symbol_] = {
          .registers = figure_after(line, "REG:"),
          .stack_bytes = figure_after(line, "STACK:") + figure_after(line, "LOCAL:"),
          .shared_bytes = figure_after(line, "SHARED:")};
    } else if (line.starts_with("code for ")) {
      architecture_ = line.substr(line.rfind(' ') + 1);
    }
  }

  std::map<std::string, CompiledKernel> finish() && {
    end_code();
    return std::move(kernels_);
  }

 private:
  void start_code(const std::string& symbol) {
    end_code();
    const auto entry = kernels_.find(symbol);
    kernel_ = entry == kernels_.end() ? nullptr : &entry->second;
    hash_ = protocol::empty_hash;
  }

  void end_code() {
    if (kernel_ != nullptr && kernel_->instructions > 0) {
      kernel_->architecture = architecture_;
      kernel_->hash = fmt::format("{:016x}", hash_);
    }
  }

  void read_instruction(std::string_view instruction) {
    std::string_view rest = instruction;
    if (rest.starts_with('@')) {
      take_until(rest, ' ');  // the predicate
    }
    std::string_view modifiers = take_until(rest, ' ');
    const std::string_view opcode = take_until(modifiers, '.');
    if (opcode == "NOP") {
      return;  // padding
    }
    ++kernel_->instructions;
    const std::string plain = without_addresses(instruction);
    hash_ = stable_hash(plain + ';', hash_);
    kernel_->listing += plain + '\n';
    if (opcode == "LDG" || opcode == "LD" || opcode == "LDGSTS") {
      ++kernel_->loads[access_bits(modifiers)];
    } else if (opcode == "STG" || opcode == "ST") {
      ++kernel_->stores[access_bits(modifiers)];
    } else if (opcode == "LDL") {
      ++kernel_->local_loads;
    } else if (opcode == "STL") {
      ++kernel_->local_stores;
    }
  }

  std::map<std::string, CompiledKernel> kernels_;
  std::string symbol_;  // whose resources come next
  std::string architecture_;
  CompiledKernel* kernel_ = nullptr;  // whose instructions come next
  std::uint64_t hash_ = 0;
};

}  // namespace

std::map<std::string, CompiledKernel> parse_cuobjdump(std::string_view listing) {
  SassReader reader;
  while (!listing.empty()) {
    reader.read_line(trimmed(take_until(listing, '\n')));
  }
  return std::move(reader).finish();
}

}  // namespace gpugate::explain
