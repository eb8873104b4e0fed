#pragma once

#include "base/allowance.hpp"

namespace cairn {

bool is_gzip(Bytes bytes);

/// The content of all the members, joined. Zeros may follow the last member.
Result<Buffer> gunzip(Bytes bytes, Allowance& allowance);

}  // namespace cairn
