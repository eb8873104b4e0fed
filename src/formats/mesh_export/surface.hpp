#pragma once

#include "cairn/io.hpp"
#include "formats/mesh_export/piece.hpp"
#include "mesh/chunk_mesher.hpp"
#include "mesh/outside.hpp"

namespace cairn {

/// One tier of a world or a model.
struct Subject {
  const WorldState* world = nullptr;
  int tier = 0;

  const Index& index() const { return world->tiers[tier]; }

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

/// Reports how many of a job's steps are done. Use it only on the thread that started the job.
class Meter {
 public:
  Meter(const ProgressCallback& callback, std::size_t total) : callback_(&callback), total_(total) {}

  /// Fails if the callback asks to stop.
  Result<void> advance(std::size_t steps);

 private:
  const ProgressCallback* callback_;
  std::size_t total_;
  std::size_t done_ = 0;
};

/// Returns how many pieces may be built at once under a world's memory cap.
std::size_t pieces_at_once(const WorldState& world);

/// The faces of a subject that an export keeps, as a stream of pieces. It is thread-safe.
class Surface {
 public:
  using Sink = std::function<Result<void>(const Piece&)>;

  /// `open` is the box of cells whose sides and bottom get no faces. The arguments must outlive the surface, and it
  /// must outlive the textures of its pieces.
  static Result<std::unique_ptr<Surface>> make(Subject subject, std::shared_ptr<const FaceRules> rules,
                                               MesherPool& meshers, const MeshExportOptions& options,
                                               std::optional<Box> open);

  /// Passes every piece to `sink`, in a deterministic order. A step of `meter` is a chunk.
  Result<void> stream(Meter& meter, const Sink& sink) const;

  /// Streams a box of chunks, which is capped on all sides. It builds one piece at a time.
  Result<void> stream_tile(const Box& tile, const Sink& sink) const;

  /// Returns a lower bound on the number of quads. Counting stops once there are more than `enough`.
  Result<std::uint64_t> count_quads(std::uint64_t enough) const;

 private:
  using ChunkSink = std::function<Result<void>(MeshedChunk&)>;

  Surface(Subject subject, std::shared_ptr<const FaceRules> rules, MesherPool& meshers,
          const MeshExportOptions& options);

  Result<void> trim(Vec3i chunk, FaceColumns& faces, Columns& models) const;
  Result<void> for_each_mesh(const Box& tile, Meter* meter, const ChunkSink& sink) const;
  Result<void> stream(const Box& tile, std::size_t at_once, Meter* meter, const Sink& sink) const;

  Subject subject_;
  std::shared_ptr<const FaceRules> rules_;
  MesherPool* meshers_;
  PieceMaker maker_;
  std::optional<Outside> outside_;
  std::optional<Box> open_;
  bool watertight_;
};

}  // namespace cairn
