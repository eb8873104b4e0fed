#pragma once

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

bool is_gzip(Bytes bytes);

/// The content of all the members, joined, unless it is longer than `limit`. Zeros may follow the last member.
Result<Buffer> gunzip(Bytes bytes, std::size_t limit);

}  // namespace cairn
