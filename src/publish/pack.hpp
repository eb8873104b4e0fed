#pragma once

// A published world is a sequence of numbered files, its *packs*, which hold the records of a .cairn file. See
// docs/web.md.

#include <vector>

#include "store/node_codec.hpp"

namespace cairn::published {

/// The first pack holds the materials, the tiers' roots, and all of the coarsest tiers.
inline constexpr std::uint32_t kFirstPack = 0;

/// A record's location. It is encoded in the record's key, so no table is needed.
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

/// Returns the records, which point into `file`. It treats the file as untrusted input.
Result<std::vector<Bytes>> decode_pack(std::uint32_t number, Bytes file);

}  // namespace cairn::published
