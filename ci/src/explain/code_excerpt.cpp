#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "explain/sass.hpp"
#include "support/kernel_name.hpp"
#include "support/text.hpp"

// After any edit the compiler numbers registers and orders instructions anew, so a line-by-line
// difference would be the whole kernel. The two builds are compared as bags of instructions.

namespace gpugate::explain {
namespace {

using Instructions = std::vector<std::string>;

// "LDS" from "@!P0 LDS.128 R4, [R6]"
std::string_view opcode_of(std::string_view instruction) {
  if (instruction.starts_with('@')) {
    instruction.remove_prefix(std::min(instruction.find(' '), instruction.size() - 1) + 1);
  }
  return instruction.substr(0, instruction.find_first_of(". "));
}

// Without the numbers of its registers, hints on their reuse, or the address that it jumps to.
std::string form_of(std::string instruction) {
  constexpr std::array<std::string_view, 4> jumps{"BRA", "BSSY", "CALL", "RET"};
  if (std::ranges::count(jumps, opcode_of(instruction)) > 0) {
    instruction.resize(std::min(instruction.find("0x"), instruction.size()));
  }
  for (auto at = instruction.find(".reuse"); at != std::string::npos;
       at = instruction.find(".reuse")) {
    instruction.erase(at, std::string_view(".reuse").size());
  }
  std::string form;
  for (const unsigned char letter : instruction) {
    const bool follows_register =
        form.ends_with('R') || form.ends_with('P') || form.ends_with(" B");
    if (!follows_register || std::isdigit(letter) == 0) {
      form += static_cast<char>(letter);
    }
  }
  return form;
}

// The instructions of `own` that `other` has fewer of.
Instructions surplus(const Instructions& own, const Instructions& other) {
  std::map<std::string, std::int64_t> unmatched;
  for (const std::string& instruction : other) {
    ++unmatched[form_of(instruction)];
  }
  Instructions left;
  std::ranges::copy_if(own, std::back_inserter(left), [&](const std::string& instruction) {
    return --unmatched[form_of(instruction)] < 0;
  });
  return left;
}

// The instructions of `own` that `other` does not have in the same place.
Instructions displaced(const Instructions& own, const Instructions& other) {
  Instructions left;
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (index >= other.size() || own[index] != other[index]) {
      left.push_back(own[index]);
    }
  }
  return left;
}

// Memory, barriers, matrix products and special functions, as against plain arithmetic.
bool is_costly(const std::string& instruction) {
  constexpr std::array<std::string_view, 12> starts{
      "LDG", "LDS", "LDL", "ST", "ATOM", "RED", "BAR", "MEMBAR", "MUFU", "CALL", "UTMA", "SHFL"};
  const std::string_view opcode = opcode_of(instruction);
  return opcode == "LD" || opcode.ends_with("MMA") ||
         std::ranges::any_of(starts, [&](auto start) { return opcode.starts_with(start); });
}

// Costly instructions come first, and no opcode twice before each has come once.
void add_lines(CodeExcerpt& excerpt, std::string_view sign, const Instructions& instructions) {
  constexpr std::size_t most_lines = 6;
  std::map<std::string_view, std::size_t> seen;
  std::multimap<std::pair<bool, std::size_t>, std::size_t> ranked;
  for (std::size_t index = 0; index < instructions.size(); ++index) {
    const std::string& instruction = instructions[index];
    ranked.emplace(std::pair(!is_costly(instruction), seen[opcode_of(instruction)]++), index);
  }
  std::set<std::size_t> shown;  // in the order of the code
  for (auto next = ranked.begin(); next != ranked.end() && shown.size() < most_lines; ++next) {
    shown.insert(next->second);
  }
  for (const std::size_t index : shown) {
    excerpt.lines.push_back(std::string(sign) + instructions[index]);
  }
  excerpt.omitted += std::ssize(instructions) - std::ssize(shown);
}

CodeExcerpt excerpt_of(const KernelUse& base, const KernelUse& head) {
  const Instructions before = split_at('\n', base.code->listing);
  const Instructions now = split_at('\n', head.code->listing);
  Instructions removed = surplus(before, now);
  Instructions added = surplus(now, before);
  if (removed.empty() && added.empty()) {  // only the registers or the order changed
    removed = displaced(before, now);
    added = displaced(now, before);
  }
  CodeExcerpt excerpt{.kernel = short_kernel_name(head.main->name)};
  add_lines(excerpt, "- ", removed);
  add_lines(excerpt, "+ ", added);
  return excerpt;
}

}  // namespace

std::vector<CodeExcerpt> code_excerpts(const KernelPairing& pairing) {
  constexpr std::size_t most_kernels = 2;
  const auto has_listing = [](const KernelUse& use) {
    return use.code != nullptr && !use.code->listing.empty();
  };
  std::vector<CodeExcerpt> excerpts;
  for (const auto& [base, head] : pairing.pairs) {
    if (excerpts.size() < most_kernels && has_listing(base) && has_listing(head) &&
        base.code->listing != head.code->listing) {
      excerpts.push_back(excerpt_of(base, head));
    }
  }
  return excerpts;
}

}  // namespace gpugate::explain
