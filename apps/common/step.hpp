#pragma once

// One step of `cairn edit`, as the command line or a line of a script writes it.

#include <optional>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// What steps may refer to: the world's palette, and models, each of which is opened once.
struct StepContext {
  Snapshot world;
  ModelLibrary models{};
};

class Step {
 public:
  /// The verb comes first, and the rest have dashes.
  void declare(Options& options);

  /// Whether nothing was given.
  bool empty() const { return !verb_ && given().empty(); }

  /// Returns the edit, validated as far as it can be without applying it.
  Result<Edit> edit(StepContext& context) const;

 private:
  enum class Verb : std::uint8_t { add, remove, paint, replace, stamp };

  /// The names of the options that were given.
  std::vector<std::string_view> given() const;

  Result<void> check_options() const;
  Result<Edit> stamp(StepContext& context) const;
  Result<Edit> brush(const Snapshot& world) const;
  Result<Edit> replacement(const Ink& ink, const Snapshot& world) const;
  std::optional<Shape> shape() const;

  std::optional<Verb> verb_;
  std::optional<Sphere> sphere_;
  std::optional<Box> box_;
  std::optional<Cylinder> cylinder_;
  std::optional<cairn::Line> line_;
  std::optional<Vec3i> flood_;
  std::optional<Box> within_;
  bool any_solid_ = false;
  std::optional<Color> color_;
  std::optional<int> index_;
  std::optional<std::string> block_;
  std::optional<std::string> from_block_;
  std::optional<Color> from_;
  std::optional<int> from_index_;
  std::optional<std::filesystem::path> model_;
  std::optional<std::string> entry_;
  std::optional<Vec3i> at_;
  std::optional<Vec3i> turns_;
  std::optional<glm::bvec3> mirror_;
};

}  // namespace cairn::cli
