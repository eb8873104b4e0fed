#pragma once

#include <filesystem>

#include "cairn/generator.hpp"
#include "edit/history.hpp"

namespace cairn {

/// Opens the history of a .cairn file. Nothing is locked until the first change. Errors start with the file's name.
Result<std::unique_ptr<History>> stored_history(const std::filesystem::path& path, std::uint64_t memory_cap,
                                                std::uint64_t history_bytes,
                                                const std::shared_ptr<const TieredGenerator>& generator = {});

}  // namespace cairn
