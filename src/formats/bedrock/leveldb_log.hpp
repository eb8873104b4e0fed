#pragma once

// LevelDB's log format, which its manifest also uses: checksummed fragments of records, in blocks of 32 KiB.

#include <functional>

#include "base/file_content.hpp"

namespace cairn::bedrock {

/// The CRC-32C of `bytes`, masked as LevelDB stores it.
std::uint32_t masked_crc32c(Bytes bytes);

/// Calls `visit` for each whole record, and returns how many runs of damaged fragments it skipped. A last record that
/// was only partly written is not damage, because the database never committed it.
Result<std::uint64_t> for_each_log_record(const FileContent& log, const std::function<Result<void>(Bytes)>& visit);

}  // namespace cairn::bedrock
