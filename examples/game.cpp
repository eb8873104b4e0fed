// A small game with no window. A player walks an endless world, builds and breaks blocks, and blows up a tower. The
// game writes each change to its standard output, and a second process keeps its own world in step:
//
//   example_game wilds.cairn | example_game --mirror
//
// Each tells what it does on its standard error. The game also draws the tower's fall, as fall_0.png and so on.

#include <cairn/cairn.hpp>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

namespace {

using cairn::Result;
using cairn::Vec3d;
using cairn::Vec3i;

constexpr double kTick = 1.0 / 60;
constexpr int kTowerHeight = 40;

/// The game's own block types, which the world stores with its materials.
enum BlockType : std::uint8_t { brick = 1, lamp };

/// Both processes start from this world. It costs nothing until it is read.
Result<cairn::Snapshot> wilderness() {
  return cairn::endless_world(std::make_shared<cairn::Terrain>(cairn::Terrain::endless(/*seed=*/1)));
}

Result<void> print_hash(const char* who, const cairn::World& world) {
  CAIRN_ASSIGN(const std::uint64_t hash, cairn::content_hash(world.snapshot()));
  std::cerr << who + std::string(" ends with hash ") + std::to_string(hash) + '\n';
  return {};
}

// ---- The pipe. A message is a length in eight bytes, and then a delta. ----

void send(const std::vector<std::uint8_t>& delta) {
  const std::uint64_t length = delta.size();
  std::cout.write(reinterpret_cast<const char*>(&length), sizeof length);
  std::cout.write(reinterpret_cast<const char*>(delta.data()), static_cast<std::streamsize>(length)).flush();
}

bool receive(std::vector<std::uint8_t>& delta) {
  constexpr std::uint64_t kLongest = 1 << 28;
  std::uint64_t length = 0;
  if (!std::cin.read(reinterpret_cast<char*>(&length), sizeof length) || length > kLongest) return false;
  delta.resize(length);
  // A message that is cut short fails its checksum.
  std::cin.read(reinterpret_cast<char*>(delta.data()), static_cast<std::streamsize>(length));
  return true;
}

Result<void> mirror() {
  CAIRN_ASSIGN(const cairn::Snapshot start, wilderness());
  cairn::World world(start);
  world.set_history(false);
  for (std::vector<std::uint8_t> delta; receive(delta);) {
    CAIRN_ASSIGN(const std::uint64_t changed, cairn::apply_delta(world, delta));
    std::cerr << "The mirror changed " + std::to_string(changed) + " voxels for " + std::to_string(delta.size()) +
                     " bytes\n";
  }
  return print_hash("The mirror", world);
}

// ---- The game ----

class Game {
 public:
  /// `start` is the world that the mirror has, so the first delta also brings it all earlier play.
  Game(cairn::World world, const cairn::Snapshot& start) : world_(std::move(world)), deltas_(start) {}

  Result<void> play() {
    world_.set_history(false);
    CAIRN_ASSIGN(brick_, world_.add_material({.color = {168, 74, 56}, .user_data = brick}));
    CAIRN_ASSIGN(lamp_, world_.add_material({.color = {255, 214, 120}, .emission = 2, .user_data = lamp}));
    CAIRN_TRY(share());

    // A move never tunnels, however long it is, so this one finds the ground.
    player_.position = {60.5, 767, 300.5};
    CAIRN_TRY(collider_.move(player_, {0, -767, 0}));
    CAIRN_TRY(walk({0.6, 0, -0.8}, 20));
    CAIRN_TRY(place_and_break());

    CAIRN_ASSIGN(const Vec3i site, ground_at(player_.position + Vec3d(45, 0, 10)));
    CAIRN_TRY(build_tower(site));
    CAIRN_TRY(blow_up(site + Vec3i(0, 12, 0)));
    CAIRN_TRY(watch_debris(site));

    CAIRN_TRY(world_.flush());
    std::cerr << "All " << world_.save_status().durable << " steps are on the disk\n";
    return print_hash("The game", world_);
  }

 private:
  /// A piece that has broken off. It is an object of the scene until it lands.
  struct Debris {
    cairn::ObjectId object;
    cairn::Snapshot model;
    cairn::Aabb box;
    double speed = 0;
  };

  /// Gives the world as it is now to everything that follows it.
  Result<void> share() {
    scene_.set_world(world_.snapshot());
    collider_.update(scene_);
    CAIRN_ASSIGN(const std::vector<std::uint8_t> delta, deltas_.encode(scene_.world()));
    send(delta);
    return {};
  }

  Result<Vec3i> ground_at(Vec3d point) const {
    CAIRN_ASSIGN(const auto hit, cairn::pick(scene_.world(), {{point.x, 767, point.z}, {0, -1, 0}}));
    if (!hit) return cairn::Error{cairn::ErrorCode::invalid_argument, "there is no ground here"};
    return hit->cell;
  }

  Result<void> walk(Vec3d direction, double seconds) {
    const Vec3d start = player_.position;
    for (int tick = 0; tick * kTick < seconds; ++tick) {
      // Another thread makes the ground ahead, so that no tick has to wait for it.
      const Vec3i ahead = player_.position + 40.0 * direction;
      CAIRN_TRY(scene_.world().view().prefetch({ahead - 32, ahead + 32}));
      const bool jumps = player_.hit_wall || player_.fluid.fraction > 0.5;
      CAIRN_TRY(collider_.advance(player_, {.velocity = 5.0 * direction, .jump = jumps}, kTick));
    }
    const Vec3d way = player_.position - start;
    std::cerr << "The player walked " << std::lround(std::hypot(way.x, way.z)) << " voxels\n";
    return {};
  }

  /// Puts a lamp on the face that the player looks at, and breaks it again.
  Result<void> place_and_break() {
    const cairn::Ray gaze{player_.position + Vec3d(0, 1.6, 0), {1, -0.6, 0}};
    CAIRN_ASSIGN(const auto face, cairn::pick(scene_.world(), gaze, {.max_distance = 30}));
    if (!face || !face->face) return {};
    CAIRN_TRY(world_.set(face->cell + cairn::normal(*face->face), lamp_));
    CAIRN_TRY(share());

    CAIRN_ASSIGN(const auto block, cairn::pick(scene_.world(), gaze));
    if (!block) return {};
    CAIRN_ASSIGN(const cairn::Material* const material, scene_.world().view().material(block->cell));
    if (material != nullptr && material->user_data == lamp) std::cerr << "The player placed a lamp, and broke it\n";
    CAIRN_TRY(world_.set(block->cell, cairn::Substance::air()));
    return share();
  }

  /// Reads the site into an array, draws a round tower in that, and writes it back as one step.
  Result<void> build_tower(Vec3i foot) {
    const cairn::Box site{foot - Vec3i(5, 12, 5), foot + Vec3i(5, kTowerHeight, 5)};
    std::vector<cairn::Substance> cells(cairn::array_size(site));
    CAIRN_TRY(scene_.world().view().read(site, cells));
    for (int z = -5; z <= 5; ++z) {
      for (int x = -5; x <= 5; ++x) {
        const double radius = std::hypot(x, z);
        for (int y = -12; y <= kTowerHeight && radius < 5.5; ++y) {
          const bool is_wall = radius > 3.5 && (y < kTowerHeight - 1 || (x + z) % 3 != 0);
          const bool is_window = y > 0 && y % 8 == 6 && x * z == 0;
          if (is_wall || y <= 0) cells[cairn::array_index(site, foot + Vec3i(x, y, z))] = is_window ? lamp_ : brick_;
        }
      }
    }
    CAIRN_ASSIGN(const std::uint64_t changed, world_.write(site, cells));
    std::cerr << "The player built a tower of " << changed << " voxels\n";
    return share();
  }

  Result<void> blow_up(Vec3i center) {
    const cairn::Snapshot before = world_.snapshot();
    CAIRN_TRY(world_.apply(cairn::Remove{cairn::Sphere{center, 10}}));
    CAIRN_ASSIGN(const std::vector<cairn::LoosePiece> pieces, cairn::lift_loose_pieces(world_, before));
    for (const cairn::LoosePiece& piece : pieces) {
      CAIRN_ASSIGN(const cairn::ObjectId object, scene_.add_object(piece.model, {.position = piece.bounds.min}));
      debris_.push_back({object, piece.model, {piece.bounds.min, piece.bounds.max + 1}});
      std::cerr << "A piece of " << piece.voxels << " voxels broke off\n";
    }
    return share();
  }

  /// Lets a piece fall for one tick. Returns whether it has landed, and become part of the world again.
  Result<bool> drop(Debris& piece) {
    piece.speed += 32 * kTick;
    const Vec3d motion(0, -piece.speed * kTick, 0);
    CAIRN_ASSIGN(const auto hit, collider_.sweep(piece.box, motion, piece.object));
    piece.box = piece.box.moved(motion * (hit ? hit->fraction : 1));
    CAIRN_TRY(scene_.set_transform(piece.object, {.position = piece.box.low}));
    if (!hit) return false;

    const Vec3i corner(std::lround(piece.box.low.x), std::lround(piece.box.low.y), std::lround(piece.box.low.z));
    CAIRN_TRY(world_.apply(cairn::Stamp{.model = piece.model, .at = corner}));
    CAIRN_TRY(scene_.remove(piece.object));
    std::cerr << "A piece landed at " << std::lround(piece.speed) << " voxels a second\n";
    CAIRN_TRY(share());
    return true;
  }

  Result<void> watch_debris(Vec3i site) {
    constexpr int kTicksBetweenImages = 25;
    int images = 0;
    for (int tick = 0; !debris_.empty(); ++tick) {
      if (tick % kTicksBetweenImages == 0) CAIRN_TRY(draw(site, images++));
      collider_.update(scene_);
      for (auto piece = debris_.begin(); piece != debris_.end();) {
        CAIRN_ASSIGN(const bool has_landed, drop(*piece));
        piece = has_landed ? debris_.erase(piece) : piece + 1;
      }
    }
    return draw(site, images);
  }

  Result<void> draw(Vec3i site, int number) {
    const cairn::Camera camera{.eye = Vec3d(site) + Vec3d(-55, 30, -25), .target = Vec3d(site) + Vec3d(0, 20, 0)};
    CAIRN_TRY(renderer_.draw(scene_, {.size = {480, 270}, .camera = camera}, frame_));
    return cairn::write_png(frame_.image, "fall_" + std::to_string(number) + ".png");
  }

  cairn::World world_;
  cairn::DeltaEncoder deltas_;
  cairn::Scene scene_;
  cairn::Collider collider_;
  cairn::Renderer renderer_;
  cairn::Frame frame_;
  cairn::Character player_;
  std::vector<Debris> debris_;
  cairn::Substance brick_;
  cairn::Substance lamp_;
};

Result<void> play(const std::filesystem::path& file) {
  CAIRN_ASSIGN(const cairn::Snapshot start, wilderness());
  if (!std::filesystem::exists(file)) CAIRN_TRY(cairn::save(start, file));
  CAIRN_ASSIGN(cairn::World world, cairn::open(file, {.max_memory = 256 << 20, .saving = cairn::Saving::background}));
  return Game(std::move(world), start).play();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: example_game WORLD.cairn | example_game --mirror\n";
    return 2;
  }
  const std::string argument = argv[1];
  const Result<void> done = argument == "--mirror" ? mirror() : play(argument);
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
