#pragma once

// A published world is a row of numbered files, its *packs*, which hold the records of a .cairn file. See docs/web.md.

#include <vector>

#include "store/node_codec.hpp"

namespace cairn::published {

/// It has the materials, the tiers' roots, and the coarsest tiers whole.
inline constexpr std::uint32_t kFirstPack = 0;

/// Where a record is. Its key says so, and no table is needed.
struct Address {
  static constexpr int kRecordBits = 20;

  std::uint32_t pack = 0;
  std::uint32_t record = 0;

  static constexpr Address of(StoredKey key) {
    const std::uint64_t serial = static_cast<std::uint64_t>(key) >> 4;
    return {static_cast<std::uint32_t>(serial >> kRecordBits),
            static_cast<std::uint32_t>(serial & ((1u << kRecordBits) - 1))};
  }
  constexpr StoredKey key(int level) const { return make_key(std::uint64_t{pack} << kRecordBits | record, level); }
};

Blob encode_pack(std::uint32_t number, std::span<const Blob> records);

/// The records, which point into `file`. It trusts nothing.
Result<std::vector<Bytes>> decode_pack(std::uint32_t number, Bytes file);

}  // namespace cairn::published
