#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "render/wording/grouping.hpp"

// What rows can have in common, read from their names, tags and machines.

namespace gpugate::render {

// Where two axes pick the same rows, the earlier kind describes them.
enum class AxisKind : std::uint8_t {
  family,    // "gemm" in gemm<half>/M:64/8
  named,     // "M:64", NVBench's "T=F32", a tag, or the machine; shared by all families
  position,  // a template argument or an unnamed argument, of one family
};

struct AxisMember {
  std::size_t row;    // its place in the list of rows
  std::size_t value;  // its place in `Axis::values`
};

struct Axis {
  AxisKind kind = AxisKind::named;
  std::string name;  // "dtype", "argument 2"
  std::string family;
  bool is_numeric = false;  // then `values` ascend; others keep the suite's order
  std::vector<std::string> values;
  std::vector<AxisMember> members;
};

// The first part of a name, without its template arguments.
std::string family_of(std::string_view name);

// In the order of their kinds. The family's comes first, unless there is no row.
std::vector<Axis> axes_of(const RowList& rows);

// The rows whose value on an axis lies from `first` to `last`. Only numbers make a range.
struct Condition {
  std::size_t axis = 0;
  std::size_t first = 0;
  std::size_t last = 0;
};

using Conditions = std::vector<Condition>;
using RowMask = std::vector<bool>;

// Those of `rows` that meet every condition.
RowMask rows_meeting(const std::vector<Axis>& axes, const Conditions& conditions, RowMask rows);

// " of gemm with dtype fp8 and M from 1024 up"; empty without a condition.
std::string conditions_text(const std::vector<Axis>& axes, Conditions conditions);

}  // namespace gpugate::render
