#include "formats/original.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "store/new_world.hpp"

namespace cairn {
namespace {

/// Calls `take(Bytes)` for each piece of `content`, and holds only one piece of a mapped file in memory.
Result<void> for_each_piece(const FileContent& content, const std::function<Result<void>(Bytes)>& take) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  for (Bytes rest = content.bytes(); !rest.empty();) {
    const Bytes piece = rest.first(std::min(rest.size(), kPieceBytes));
    CAIRN_TRY(take(piece));
    content.drop_pages();
    rest = rest.subspan(piece.size());
  }
  return {};
}

/// Returns a copy that no later change to the file can reach. It is in a temporary file if `memory` has no room.
Result<FileContent> private_copy(const FileContent& content, KeptMemory& memory) {
  const Bytes bytes = content.bytes();
  if (memory.take(bytes.size())) return FileContent(Buffer(bytes.begin(), bytes.end()));
  Spool spool(0);
  CAIRN_TRY(for_each_piece(content, [&](Bytes piece) { return spool.append(piece); }));
  return spool.finish();
}

}  // namespace

Result<Original> read_original(const Format& format, const Result<Snapshot>& still, const Reading& reading,
                               const std::shared_ptr<KeptMemory>& memory) {
  if (still && still->source().skipped.empty()) return Original{*still};
  if (!still && still.error().code != ErrorCode::unsupported) return tl::unexpected(still.error());
  Result<Original> original = private_copy(reading.content, *memory).and_then([&](const FileContent& copy) {
    return format.read_original({copy, still ? std::optional(*still) : std::nullopt, memory}, reading);
  });
  // Only an animation can make up for a still that was refused.
  if (!still) return original && original->animation != nullptr ? original : tl::unexpected(still.error());
  if (original) return original;
  reading.warn(fmt::format("only its first frame's voxels are kept: {}", original.error().message));
  return Original{*still};
}

Result<Losses> write_kept_file(const KeptFile& file, Losses lost, const std::filesystem::path& path,
                               const SaveOptions& options) {
  for (const std::string& kind : file.held_kinds) lost.erase(kind);
  add_loss(lost, "metres_per_voxel", options.metres_per_voxel.value_or(1) != 1 ? 1 : 0);
  CAIRN_TRY(check_losses(lost, path, options));
  CAIRN_ASSIGN(OutputFile output, OutputFile::create(path, if_exists(options)));
  const ProgressRange progress_range{options.progress, "writing"};
  double done = 0;
  CAIRN_TRY(for_each_piece(file.content, [&](Bytes piece) -> Result<void> {
    CAIRN_TRY(output.write(piece));
    done += static_cast<double>(piece.size());
    return progress_range.report(done, static_cast<double>(file.content.bytes().size()));
  }));
  CAIRN_TRY(output.commit());
  return lost;
}

}  // namespace cairn
