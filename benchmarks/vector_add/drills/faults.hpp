#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vector_add::drills {

enum class Fault : std::uint8_t {
  none,
  extra_work,
  lost_vectorisation,
  uncoalesced,
  spills,
  poor_block_size,
  pageable,
  lost_overlap,
  wrong_tail,
};

struct Drill {
  Fault fault;
  std::string_view name;
  std::string_view verdict;  // what the gate must say
  std::string_view filter;   // the rows that it touches
  std::string_view cause;    // words that a named cause must hold
  std::string_view description;
};

inline constexpr std::array<Drill, 8> all_drills{{
    {Fault::extra_work, "extra_work", "regression", "^drill/kernel/", "grid",
     "1% more elements, or the share given as extra_work:0.03"},
    {Fault::lost_vectorisation, "lost_vectorisation", "regression", "^drill/kernel/",
     "loads went from 128 to 32 bits", "one float for each thread instead of four"},
    {Fault::uncoalesced, "uncoalesced", "regression", "^drill/kernel/", "code changed",
     "neighbouring threads touch memory 512 bytes apart"},
    {Fault::spills, "spills", "regression", "^drill/kernel/", "spills",
     "more values in flight than the kernel has registers"},
    {Fault::poor_block_size, "poor_block_size", "regression", "^drill/kernel/", "block size",
     "blocks of 32 threads"},
    {Fault::pageable, "pageable", "regression", "^drill/copy_in/", "pageable memory",
     "a pinned buffer comes from malloc instead"},
    {Fault::lost_overlap, "lost_overlap", "regression", "^drill/pipeline/", "no longer overlap",
     "a synchronise after each chunk of a pipeline"},
    {Fault::wrong_tail, "wrong_tail", "broken", "^drill/kernel/", "",
     "the elements after the last whole pack are dropped"},
}};

struct Choice {
  Fault fault = Fault::none;
  double extra_share = 0;
};

void add_rows(const Choice& choice);

}  // namespace vector_add::drills
