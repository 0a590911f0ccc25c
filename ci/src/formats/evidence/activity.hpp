#pragma once

#include <istream>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "model/activity.hpp"
#include "model/evidence.hpp"

namespace gpugate::formats {

// Throws a JSON error or `InputError` if the object is malformed.
Activity activity_from_json(const nlohmann::json& object);

// Sorts by start, and drops the calls that other calls made, so that nothing counts twice.
void put_in_order(std::vector<Activity>& activities);

// Reads the log that the profiler library wrote for one process. A log that was cut short is read
// as far as it goes, with a gap. Throws `InputError` if it is not a log, or too new.
ProcessProfile read_profile_log(std::istream& log, const std::string& source);

// Sums up what one iteration of a benchmark did.
Trace trace_of(std::vector<Activity> activities);

}  // namespace gpugate::formats
