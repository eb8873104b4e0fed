#include "work/new_world.hpp"

#include "cairn/endless.hpp"
#include "cairn/io.hpp"
#include "cairn/terrain.hpp"
#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

class Plain final : public Generator {
 public:
  explicit Plain(int size) : size_(size) {}

  Box bounds() const override { return {{0, 0, 0}, {size_ - 1, kTop, size_ - 1}}; }

  Result<void> generate(ColumnWriter& column) const override {
    column.fill(bounds(), Substance::colored({134, 102, 72}));
    column.fill({{0, kTop, 0}, bounds().max}, Substance::colored({112, 156, 78}));
    return {};
  }

  Camera camera() const {
    return {.eye = {size_ / 2, kTop + 50, size_ / 2 + 80}, .target = {size_ / 2, kTop, size_ / 2}};
  }

 private:
  static constexpr int kTop = 31;
  int size_;
};

}  // namespace

Result<void> write_world(const NewWorld& wanted, CreateOptions options) {
  create_directories(absolute(wanted.path).parent_path());
  if (wanted.kind == NewWorld::Kind::empty || wanted.kind == NewWorld::Kind::endless) {
    Snapshot world;
    if (wanted.kind == NewWorld::Kind::endless) {
      const auto terrain = std::make_shared<const Terrain>(Terrain::endless(wanted.seed));
      CAIRN_ASSIGN(world, endless_world(terrain, {.camera = terrain->camera(), .max_memory = options.max_memory}));
    }
    CAIRN_TRY(save(world, wanted.path));
    return {};
  }
  if (wanted.kind == NewWorld::Kind::plain) {
    const Plain plain(wanted.size);
    options.camera = plain.camera();
    return create_world(wanted.path, plain, options);
  }
  CAIRN_ASSIGN(auto terrain, Terrain::create({wanted.size, static_cast<std::uint64_t>(wanted.seed)}));
  options.camera = terrain.camera();
  return create_world(wanted.path, terrain, options);
}

}  // namespace cairn::editor
