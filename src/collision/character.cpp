// A collide-and-slide controller. Each change of position has been swept first, so the character cannot tunnel.

#include "collision/character.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace cairn::collision {
namespace {

constexpr Vec3d kUp{0, 1, 0};

/// A distance that is too small to see, and far above the tolerance.
constexpr double kNudge = 0x1p-10;

/// A move ends after this many obstacles and steps.
constexpr int kMostContacts = 64;

/// A swimmer who is no deeper than this can climb out.
constexpr double kClimbingImmersion = 0.6;

Vec3d level_part(Vec3d vector) { return {vector.x, 0, vector.z}; }

Vec3d clipped_by(Vec3d vector, Vec3d normal) { return vector - normal * std::min(glm::dot(vector, normal), 0.0); }

class Mover {
 public:
  Mover(Obstacles& obstacles, Character& character) : obstacles_(obstacles), character_(character) {}

  Result<void> move(Vec3d motion) {
    const bool was_on_ground = character_.ground.has_value();
    character_.ground.reset();
    character_.hit_wall = character_.hit_ceiling = false;
    character_.is_stuck = false;
    is_rising_ = motion.y > 0;

    // The first sweep also finds out whether the character starts inside something.
    CAIRN_ASSIGN(std::optional<SweepHit> hit, sweep(Vec3d(0), motion, Inside::blocks));
    if (hit && hit->contact.depth > kContactTolerance) {
      CAIRN_TRY(get_free(hit->contact.normal));
      CAIRN_ASSIGN(hit, sweep(Vec3d(0), motion));
    }
    if (character_.is_stuck) {
      character_.velocity = Vec3d(0);
    } else {
      CAIRN_TRY(slide(motion, hit));
      const bool snaps = was_on_ground && character_.fluid.fraction <= kClimbingImmersion;
      if (has_landed_ || !is_rising_) CAIRN_TRY(settle(std::max(snaps ? character_.snap_distance : 0, kNudge)));
    }
    CAIRN_ASSIGN(character_.fluid, obstacles_.immersion(character_.box(), character_.self));
    return {};
  }

 private:
  Result<std::optional<SweepHit>> sweep(Vec3d offset, Vec3d motion, Inside inside = Inside::blocks_going_deeper) {
    return obstacles_.sweep(character_.box().moved(offset), motion, character_.self, inside);
  }

  bool is_ground(Vec3d normal) const {
    return normal.y == 1 || (normal.y > 0 && normal.y >= std::cos(glm::radians(character_.max_slope)) - 1e-12);
  }

  void go_to(const SweepHit& hit, Vec3d motion) {
    character_.position += motion * hit.fraction + hit.contact.normal * hit.contact.depth;
    // This removes the rounding error, so that the feet are at exactly the height of a floor.
    if (hit.contact.normal.y == 1) character_.position.y = std::rint(character_.position.y * 0x1p20) * 0x1p-20;
  }

  /// Takes the shortest way out of the shapes that the character is inside, or finds that it is stuck. The way
  /// must cross no other shape, and is too short to lead through a wall or a ceiling that it has only just entered.
  Result<void> get_free(Vec3d normal) {
    double least = kNever;
    Vec3d push(0);
    for (const Vec3d way :
         {kUp, normal, Vec3d(1, 0, 0), Vec3d(-1, 0, 0), Vec3d(0, 0, 1), Vec3d(0, 0, -1), Vec3d(0, -1, 0)}) {
      CAIRN_ASSIGN(const double distance, obstacles_.exit_distance(character_.box(), way, character_.self));
      if (distance >= least || distance > (std::abs(way.y) == 1 ? character_.height : character_.width)) continue;
      CAIRN_ASSIGN(const std::optional<SweepHit> hit, sweep(Vec3d(0), way * distance, Inside::is_ignored));
      if (hit && (1 - hit->fraction) * distance > kContactTolerance / 2) continue;
      least = distance;
      push = way * distance;
    }
    character_.position += push;
    character_.is_stuck = least == kNever;
    return {};
  }

  /// Returns what is left of a motion or a velocity at a face that is not ground. A steep slope lifts nothing.
  static Vec3d along_wall(Vec3d vector, Vec3d normal) {
    const Vec3d clipped = clipped_by(vector, normal);
    if (normal.y <= 0 || clipped.y <= std::max(vector.y, 0.0)) return clipped;
    return clipped_by(clipped_by(vector, glm::normalize(level_part(normal))), normal);
  }

  /// Records a hit, and returns the motion that goes on from it.
  Vec3d deflect(Vec3d motion, Vec3d normal) {
    if (is_ground(normal)) {
      has_landed_ = true;
      if (!is_rising_) character_.velocity.y = std::max(character_.velocity.y, 0.0);
      return {motion.x, -glm::dot(level_part(motion), normal) / normal.y, motion.z};
    }
    (normal.y < -0.7 ? character_.hit_ceiling : character_.hit_wall) = true;
    character_.velocity = along_wall(character_.velocity, normal);
    return along_wall(motion, normal);
  }

  /// `hit` is the result of sweeping `motion`.
  Result<void> slide(Vec3d motion, std::optional<SweepHit> hit) {
    const Vec3d wanted = motion;
    std::array<Vec3d, 2> faces{Vec3d(0), Vec3d(0)};  // The normals of the last two hits, the latest first.
    for (int count = 1; hit; ++count) {
      go_to(*hit, motion);
      motion *= 1 - hit->fraction;
      const Vec3d normal = hit->contact.normal;
      CAIRN_ASSIGN(const bool stepped, step_up(normal));
      if (stepped) {
        // The step has gone a little way already.
        const double length = glm::length(level_part(motion));
        motion = length > kNudge ? level_part(motion) * (1 - kNudge / length) : Vec3d(0);
        faces = {kUp, Vec3d(0)};
      } else {
        motion = within_corner(motion, normal, faces);
        faces = {normal, faces[0]};
      }
      if (count == kMostContacts || glm::dot(motion, wanted) <= 0) return {};
      CAIRN_ASSIGN(hit, sweep(Vec3d(0), motion));
    }
    character_.position += motion;
    return {};
  }

  /// Deflects a motion at a face. If that leads back into the last face it follows their crease, and a third ends it.
  Vec3d within_corner(Vec3d motion, Vec3d normal, const std::array<Vec3d, 2>& faces) {
    const auto enters = [](Vec3d vector, Vec3d face) {
      const double speed = glm::dot(vector, face);
      return speed < 0 && speed * speed > 1e-20 * glm::dot(vector, vector);
    };
    const Vec3d deflected = deflect(motion, normal);
    if (!enters(deflected, faces[0])) return deflected;
    const Vec3d crease = glm::cross(normal, faces[0]);
    if (glm::dot(crease, crease) < 1e-12) return Vec3d(0);
    const Vec3d along = crease * (glm::dot(is_ground(normal) ? deflected : motion, crease) / glm::dot(crease, crease));
    if (!enters(along, faces[1])) return along;
    character_.velocity = Vec3d(0);
    return Vec3d(0);
  }

  /// Returns how high the character can climb from where it is: from the ground, or from the surface of a fluid.
  Result<double> climbing_height() {
    const double wet = character_.fluid.fraction;
    if (is_rising_ && wet == 0) return 0.0;
    CAIRN_ASSIGN(const std::optional<SweepHit> below, sweep(Vec3d(0), -kUp * kNudge));
    if (below && is_ground(below->contact.normal)) return character_.step_height;
    if (wet == 0) return 0.0;
    return character_.step_height + (wet <= kClimbingImmersion ? wet * character_.height : 0);
  }

  /// Returns the least rise, up to a little over `most`, at which the character fits when it is moved by `offset`.
  Result<double> rise_to_fit(Vec3d offset, double most) {
    double rise = 0;
    for (int count = 0; count < kMostContacts && rise <= most; ++count) {
      const Aabb box = character_.box().moved(offset + kUp * rise);
      CAIRN_ASSIGN(const double more, obstacles_.exit_distance(box, kUp, character_.self));
      if (more == 0) return rise;
      rise += more;
    }
    return kNever;
  }

  /// Tries to climb onto the edge of the obstacle that the character has just hit. It rises no more than it must, so it
  /// fits under a low ceiling.
  Result<bool> step_up(Vec3d normal) {
    if (character_.step_height == 0 || is_ground(normal) || normal.y < -0.7) return false;
    CAIRN_ASSIGN(const double most, climbing_height());
    if (most == 0) return false;
    const Vec3d inwards = glm::normalize(level_part(normal)) * -kNudge;
    CAIRN_ASSIGN(const double rise, rise_to_fit(inwards, most + kContactTolerance));
    if (rise == 0 || rise == kNever) return false;

    // The path is up, across, and down again. Only the last part may hit something.
    const Vec3d up = kUp * rise;
    CAIRN_ASSIGN(std::optional<SweepHit> hit, sweep(Vec3d(0), up));
    if (hit && (1 - hit->fraction) * rise > kContactTolerance / 2) return false;
    CAIRN_ASSIGN(hit, sweep(up, inwards));
    if (hit && hit->fraction < 0.99) return false;
    CAIRN_ASSIGN(hit, sweep(up + inwards, -kUp * kNudge));
    if (!hit || !is_ground(hit->contact.normal)) return false;
    character_.position += up + inwards;
    go_to(*hit, -kUp * kNudge);
    character_.velocity.y = 0;
    character_.fluid = {};
    has_landed_ = true;
    is_rising_ = false;
    return true;
  }

  /// Lowers the character onto ground that is within `distance`.
  Result<void> settle(double distance) {
    CAIRN_ASSIGN(const std::optional<SweepHit> hit, sweep(Vec3d(0), -kUp * distance));
    if (!hit || !is_ground(hit->contact.normal)) return {};
    go_to(*hit, -kUp * distance);
    character_.ground = hit->contact;
    character_.velocity.y = std::max(character_.velocity.y, 0.0);
    return {};
  }

  Obstacles& obstacles_;
  Character& character_;
  bool is_rising_ = false;
  bool has_landed_ = false;
};

}  // namespace

Result<void> move_character(Obstacles& obstacles, Character& character, Vec3d motion) {
  return Mover(obstacles, character).move(motion);
}

Vec3d steer(Character& character, const Steering& steering, double seconds) {
  const double wet = character.fluid.fraction;
  const bool leaps = steering.jump && character.ground && wet <= kClimbingImmersion;
  const double before = leaps ? steering.jump_speed : character.velocity.y;

  // Drag is integrated implicitly, which is stable at any time step.
  const double drag = steering.fluid_drag * wet;
  const double wanted = steering.jump ? steering.swim_speed : steering.velocity.y;
  const double weight = steering.gravity * (1 - steering.buoyancy * wet);
  const double after = (before + (drag * wanted - weight) * seconds) / (1 + drag * seconds);

  const Vec3d level = level_part(steering.velocity) * (1 + (steering.fluid_speed - 1) * wet);
  character.velocity = level + kUp * after;
  return (level + kUp * ((before + after) / 2)) * seconds;
}

}  // namespace cairn::collision
