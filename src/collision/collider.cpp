// Checks the arguments of `Collider`, and passes them on.

#include "base/error.hpp"
#include "collision/character.hpp"
#include "collision/merged_boxes.hpp"

namespace cairn {
namespace {

/// Within this, a double resolves a sixteenth of the tolerance.
constexpr double kFarthestBox = 0x1p32;

/// The square of a longer motion could overflow.
constexpr double kLongestMotion = 1e100;

constexpr double kLargestCharacter = 4096;

bool is_within(Vec3d vector, double limit) {
  return std::abs(vector.x) <= limit && std::abs(vector.y) <= limit && std::abs(vector.z) <= limit;
}

bool is_valid_box(const Aabb& box) {
  return is_within(box.low, kFarthestBox) && is_within(box.high, kFarthestBox) && box.low.x <= box.high.x &&
         box.low.y <= box.high.y && box.low.z <= box.high.z;
}

tl::unexpected<Error> bad_box() {
  return fail(ErrorCode::invalid_argument, "a box must lie within 2^32 of the origin, with `low` at or below `high`");
}

tl::unexpected<Error> bad_motion() {
  return fail(ErrorCode::invalid_argument, "a motion or a velocity must be three numbers within 1e100 of zero");
}

Result<void> check_character(const Character& character) {
  const auto is_size = [](double value, double least) { return value >= least && value <= kLargestCharacter; };
  if (!is_size(character.width, 0x1p-6) || !is_size(character.height, 0x1p-6)) {
    return fail(ErrorCode::invalid_argument, "a character's width and height must be from 1/64 to 4096");
  }
  if (!is_size(character.step_height, 0) || !is_size(character.snap_distance, 0)) {
    return fail(ErrorCode::invalid_argument, "a character's step height and snap distance must be from 0 to 4096");
  }
  if (!(character.max_slope >= 0 && character.max_slope < 90)) {
    return fail(ErrorCode::invalid_argument, "a character's steepest slope must be from 0 to below 90 degrees");
  }
  if (!is_valid_box(character.box())) return bad_box();
  return {};
}

/// Moves `trial`, and copies it to `character` if all goes well.
Result<void> move_copy(collision::Obstacles& obstacles, Character& trial, Vec3d motion, Character& character) {
  CAIRN_TRY(check_character(trial));
  if (!is_within(motion, kLongestMotion) || !is_within(trial.velocity, kLongestMotion)) return bad_motion();
  CAIRN_TRY(collision::move_character(obstacles, trial, motion));
  if (!is_valid_box(trial.box())) {
    return fail(ErrorCode::too_large, "the move would take the character farther than 2^32 from the origin");
  }
  character = trial;
  return {};
}

}  // namespace

struct Collider::State : collision::Obstacles {
  using Obstacles::Obstacles;
};

Collider::Collider(const Snapshot& world, CollisionRules rules) : state_(std::make_unique<State>(std::move(rules))) {
  update(world);
}

Collider::Collider(const Scene& scene, CollisionRules rules) : state_(std::make_unique<State>(std::move(rules))) {
  update(scene);
}

Collider::Collider(Collider&& other) noexcept = default;
Collider& Collider::operator=(Collider&& other) noexcept = default;
Collider::~Collider() = default;

void Collider::update(const Snapshot& world) { state_->set_world(world); }

void Collider::update(const Scene& scene) {
  state_->set_world(scene.world());
  state_->set_objects(data_of(scene));
}

Result<std::optional<Contact>> Collider::overlap(const Aabb& box, std::optional<ObjectId> ignored) {
  if (!is_valid_box(box)) return bad_box();
  return state_->overlap(box, ignored);
}

Result<std::vector<Contact>> Collider::contacts(const Aabb& box, std::optional<ObjectId> ignored) {
  if (!is_valid_box(box)) return bad_box();
  return state_->contacts(box, ignored);
}

Result<std::optional<SweepHit>> Collider::sweep(const Aabb& box, Vec3d motion, std::optional<ObjectId> ignored) {
  if (!is_valid_box(box)) return bad_box();
  if (!is_within(motion, kLongestMotion)) return bad_motion();
  return state_->sweep(box, motion, ignored);
}

Result<Immersion> Collider::immersion(const Aabb& box, std::optional<ObjectId> ignored) {
  if (!is_valid_box(box)) return bad_box();
  return state_->immersion(box, ignored);
}

Result<void> Collider::move(Character& character, Vec3d motion) {
  Character trial = character;
  return move_copy(*state_, trial, motion, character);
}

Result<void> Collider::advance(Character& character, const Steering& steering, double seconds) {
  if (!(seconds >= 0 && steering.fluid_drag >= 0)) {
    return fail(ErrorCode::invalid_argument, "the time step and the fluid's drag must not be negative");
  }
  Character trial = character;
  const Vec3d motion = collision::steer(trial, steering, seconds);
  return move_copy(*state_, trial, motion, character);
}

Result<std::vector<Aabb>> Collider::merged_boxes(const Box& region) {
  return collision::merged_boxes(state_->world(), region, state_->memory_cap());
}

}  // namespace cairn
