#include "base/error.hpp"
#include "base/file.hpp"
#include "cairn/io.hpp"
#include "formats/dense.hpp"
#include "formats/formats.hpp"
#include "formats/gzip.hpp"
#include "formats/slabs.hpp"
#include "lod/ladder.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxFileBytes = std::uint64_t{5} << 30;
constexpr std::size_t kMaxInflatedBytes = std::size_t{1} << 30;
constexpr int kMaxGzipLayers = 4;

/// Every way in ends here, with the full-detail voxels that a reader made.
Result<World> finish_world(WorldState state, const OpenOptions& options) {
  CAIRN_ASSIGN(state, build_ladder(std::move(state), options.lod_rule));
  return World(Internals::snapshot(std::move(state)));
}

Result<WorldState> inflate_and_read(Bytes bytes) {
  Buffer inflated;
  for (int layers = 0; is_gzip(bytes); ++layers) {
    if (layers == kMaxGzipLayers) {
      return fail(ErrorCode::too_large, "the file is gzipped more than the limit of {} times over", kMaxGzipLayers);
    }
    CAIRN_ASSIGN(inflated, gunzip(bytes, kMaxInflatedBytes));
    bytes = inflated;
  }
  return read_any_format(bytes);
}

Result<WorldState> read_path(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const Buffer bytes, read_file(path, kMaxFileBytes));
  auto state = inflate_and_read(bytes);
  if (!state) return fail(state.error().code, "{}: {}", path.string(), state.error().message);
  return state;
}

}  // namespace

Result<World> open(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, read_path(path));
  return finish_world(std::move(state), options);
}

Result<World> from_file_bytes(Bytes bytes, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, inflate_and_read(bytes));
  return finish_world(std::move(state), options);
}

Result<World> from_slabs(Bytes columns, SlabSize size, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, read_slabs(Cursor(columns), size));
  return finish_world(std::move(state), options);
}

Result<World> from_rgba(Bytes rgba, Vec3i size, Vec3i origin, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, read_dense(rgba, size, origin, ArrayOrder::c));
  return finish_world(std::move(state), options);
}

}  // namespace cairn
