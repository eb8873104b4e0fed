#pragma once

// The constants of the format that docs/deltas.md specifies.

#include <cstdint>
#include <string_view>

#include "base/error.hpp"

namespace cairn {

inline constexpr std::string_view kDeltaSignature = "CRND";
inline constexpr std::uint8_t kDeltaVersion = 1;

inline constexpr std::size_t kMaxDeltaRecords = std::size_t{1} << 22;

/// A longer directory is not compressed, so a short delta cannot ask for more than this.
inline constexpr std::size_t kMaxPackedDirectory = std::size_t{16} << 20;

/// What a record holds. The last three are in the order of `Metadata`.
enum class RecordForm : std::uint8_t { runs, packed_runs, chunk, block_entities, entities, biomes };

/// A record's head has its form in this many low bits, and its count of materials above them.
inline constexpr int kRecordFormBits = 3;

inline tl::unexpected<Error> malformed_delta() {
  return fail(ErrorCode::damaged, "the delta's content breaks the format's rules");
}

}  // namespace cairn
