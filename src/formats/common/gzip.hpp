#pragma once

#include <functional>
#include <optional>

#include "base/file_content.hpp"

namespace cairn {

bool is_gzip(Bytes bytes);

// Both functions below concatenate all the members. As in the gzip program, other bytes may follow the last one.

/// Returns the content, or nothing if it is longer than `most_bytes`.
Result<std::optional<Buffer>> gunzip(Bytes bytes, std::uint64_t most_bytes);

/// Passes the content to `take` piece by piece, which is slower.
Result<void> gunzip_in_pieces(const FileContent& file, const std::function<Result<void>(Bytes)>& take);

tl::unexpected<Error> damaged_gzip();

/// These compress a small file, or a chunk, in one call.
Buffer gzip_compressed(Bytes plain);
Buffer zlib_compressed(Bytes plain);

/// Returns a function that takes a file's content piece by piece, and passes it to `take` gzipped.
using GzipSink = std::function<Result<void>(Bytes piece, bool is_last)>;
GzipSink gzip_in_pieces(std::function<Result<void>(Bytes)> take);

}  // namespace cairn
