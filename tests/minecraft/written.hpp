#pragma once

#include "formats/common/gzip.hpp"
#include "nbt/nbt_value.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn::made {

/// Parses a gzipped NBT file that Cairn wrote.
inline minecraft::NbtValue written_nbt(const TempDir& dir, const std::string& name) {
  const std::string packed = dir.read(name);
  return must(minecraft::NbtValue::parse(must(gunzip(as_bytes(packed), 1 << 26)).value_or(Buffer())));
}

}  // namespace cairn::made
