// The sizes, the places in the textures and the poses are facts of the game, which BlueMap and deepslate also record.

#include "blocks/entity_models.hpp"

#include "base/error.hpp"
#include "blocks/cuboids.hpp"

namespace cairn {
namespace {

/// Builds the model of one block. Each shape is given as it stands when it faces south.
class EntityBuilder {
 public:
  EntityBuilder(const Packs& packs, const BlockState& state) : packs_(packs), state_(state) {}

  Result<std::vector<ModelQuad>> build() && {
    struct Rule {
      std::string_view names;
      void (EntityBuilder::*add)();
    };
    static constexpr auto kRules = std::to_array<Rule>({
        {"*_hanging_sign", &EntityBuilder::add_hanging_sign},
        {"*_sign", &EntityBuilder::add_sign},
        {"chest *_chest", &EntityBuilder::add_chest},
        {"*_bed", &EntityBuilder::add_bed},
        {"*_banner", &EntityBuilder::add_banner},
        {"*_skull *_head", &EntityBuilder::add_head},
        {"*shulker_box", &EntityBuilder::add_shulker_box},
        {"decorated_pot", &EntityBuilder::add_pot},
        {"bell", &EntityBuilder::add_bell},
        {"conduit", &EntityBuilder::add_conduit},
    });
    // A mod's signs use the game's renderer. Its other blocks have their own.
    const Rule* rule = first_match(kRules, state_.path());
    if (rule != nullptr && (state_.is_vanilla() || rule->names.ends_with("_sign"))) (this->*rule->add)();
    if (error_) return tl::unexpected(*error_);
    return std::move(quads_);
  }

 private:
  /// Returns the first texture that the packs have. `names` has spaces between them, and they are below "entity/".
  EntityTexture texture(std::string_view names, float width = 64) {
    const std::string_view space = std::string_view(state_.name).substr(0, state_.name.find(':'));
    while (!names.empty()) {
      const auto found = packs_.texture(fmt::format("{}:entity/{}", space, take_until(names, ' ')));
      if (!found) error_ = found.error();
      if (found && *found != nullptr) return {*found, width};
    }
    return {};
  }

  void add(std::initializer_list<Cuboid> cuboids, const Pose& pose, const EntityTexture& skin) {
    for (const Cuboid& cuboid : cuboids) add_cuboid(cuboid, pose, skin, quads_);
  }

  bool is_on_wall() const { return state_.path().find("_wall_") != std::string_view::npos; }

  /// Returns what comes before `ending` in the block's name, as "oak" for both oak_sign and oak_wall_sign.
  std::string_view kind(std::string_view ending) const {
    const std::string_view name = state_.path();
    return name.substr(0, name.rfind(is_on_wall() ? "_wall_" : ending));
  }

  /// Returns a pose whose origin is the middle of the cell's floor, turned by the block's facing or rotation.
  Pose on_floor() const {
    constexpr std::array<std::string_view, 4> kFacings{"south", "west", "north", "east"};
    const auto quarters = (std::ranges::find(kFacings, state_.get("facing")) - kFacings.begin()) % 4;
    const auto steps = static_cast<float>(4 * quarters + state_.number("rotation", 0, 15));
    return Pose().moved({8, 0, 8}).turned(1, -22.5f * steps);
  }
  Pose at_corner() const { return on_floor().moved({-8, 0, -8}); }

  /// Returns "normal", "trapped", "ender", "copper", or one like "copper_exposed".
  std::string chest_texture() const {
    std::string_view name = state_.path();
    if (name.starts_with("waxed_")) take_until(name, '_');
    const std::string_view first = take_until(name, '_');
    if (first == "chest") return "normal";
    return name == "copper_chest" ? fmt::format("copper_{}", first) : std::string(first);
  }

  /// Up to 1.14, chests were built upside down, and a double chest had one texture. Both layouts of a single chest have
  /// the same name and size, so the pack's other files or its format must tell them apart.
  static bool has_old_chests(const PackFiles& pack) {
    constexpr int kFirstNewFormat = 5;
    if (pack.has("assets/minecraft/textures/entity/chest/normal_left.png")) return false;
    if (pack.has("assets/minecraft/textures/entity/chest/normal_double.png")) return true;
    return pack.newest_format() > 0 && pack.newest_format() < kFirstNewFormat;
  }

  void add_chest() {
    const std::string name = fmt::format("chest/{}", chest_texture());
    const auto source = [&](std::string_view suffix) {
      return packs_.texture_source(fmt::format("entity/{}{}", name, suffix));
    };
    const std::string_view type = state_.get("type");
    if (type != "left" && type != "right") {
      const PackFiles* pack = source("");
      if (pack != nullptr && has_old_chests(*pack)) {
        add_old_chest(texture(name), 14, 0);
      } else {
        add_new_chest(texture(name), 1, 15);
      }
      return;
    }
    // The upper pack decides, and the new layout wins within one.
    const std::string half = fmt::format("_{}", type);
    if (std::greater{}(source("_double"), source(half))) {
      add_old_chest(texture(name + "_double", 128), 30, type == "left" ? 16 : 0);
    } else {
      add_new_chest(texture(name + half), type == "left" ? 0 : 1, type == "left" ? 15 : 16);
    }
  }

  /// The chest runs from `west` to `east`, and is open where it meets its other half. The lid overlaps the base by a
  /// texel, so the base is cut off below it.
  void add_new_chest(const EntityTexture& skin, float west, float east) {
    float latch = 7;
    if (west == 0) latch = 0;
    if (east == 16) latch = 15;
    add({{.uv = {0, 19}, .from = {west, 0, 1}, .size = {east - west, 10, 14}, .keep_to = {16, 9, 16}},
         {{0, 0}, {west, 9, 1}, {east - west, 5, 14}},
         {{0, 0}, {latch, 7, 15}, {latch == 7 ? 2 : 1, 4, 1}}},
        at_corner(), skin);
    const std::optional<Face> seam = face_along(at_corner()({west == 0 ? -1 : 1, 0, 0}) - at_corner()({0, 0, 0}));
    if (latch != 7) std::erase_if(quads_, [&](const ModelQuad& quad) { return quad.cull == seam; });
  }

  /// This cell has the part of a chest of that `width` from `start` on.
  void add_old_chest(const EntityTexture& skin, float width, float start) {
    const glm::vec3 end(start + 16, 16, 16);
    add({{{0, 19}, {1, 6, 1}, {width, 10, 14}, 0, {start, 7, 0}, end},
         {{0, 0}, {1, 2, 1}, {width, 5, 14}, 0, {start, 0, 0}, end},
         {{0, 0}, {width / 2, 5, 0}, {2, 4, 1}, 0, {start, 0, 0}, end}},
        at_corner().moved({-start, 16, 16}).flipped(), skin);
  }

  /// The game builds a bed standing on end, and lays it down.
  void add_bed() {
    const EntityTexture skin = texture(fmt::format("bed/{}", kind("_bed")));
    const Pose pose = on_floor().moved({8, 9, 8}).turned(0, 90).turned(2, 180);
    const auto add_leg = [&](float v, glm::vec3 from, float degrees) {
      add({{{50, v}, from, {3, 3, 3}}}, pose.turned(2, degrees).turned(0, 90), skin);
    };
    if (state_.get("part") == "head") {
      add({{{0, 0}, {0, 0, 0}, {16, 16, 6}}}, pose, skin);
      add_leg(6, {0, 6, 0}, 90);
      add_leg(18, {-16, 6, 0}, 180);
    } else {
      add({{{0, 22}, {0, 0, 0}, {16, 16, 6}}}, pose, skin);
      add_leg(0, {0, 6, -16}, 0);
      add_leg(12, {-16, 6, -16}, 270);
    }
  }

  void add_sign() {
    const std::string_view wood = kind("_sign");
    const EntityTexture skin = texture(fmt::format("signs/{}{}", wood, wood == "oak" ? " sign" : ""));
    const Pose pose =
        on_floor().moved(is_on_wall() ? glm::vec3(0, 3, -7) : glm::vec3(0, 8, 0)).scaled(2.0f / 3).flipped();
    add({{{0, 0}, {-12, -14, -1}, {24, 12, 2}}}, pose, skin);
    if (!is_on_wall()) add({{{0, 14}, {-1, -2, -1}, {2, 14, 2}}}, pose, skin);
  }

  void add_hanging_sign() {
    const EntityTexture skin = texture(fmt::format("signs/hanging/{}", kind("_hanging_sign")));
    const Pose pose = on_floor().moved({0, 10, 0}).flipped();
    add({{{0, 12}, {-7, 0, -1}, {14, 10, 2}}}, pose, skin);
    if (is_on_wall()) add({{{0, 0}, {-8, -6, -2}, {16, 2, 4}}}, pose, skin);
    if (state_.is("attached")) {
      add({{{14, 6}, {-6, -6, 0}, {12, 6, 0}}}, pose, skin);
      return;
    }
    for (const float x : {-5.0f, 5.0f}) {
      add({{{0, 6}, {-1.5f, 0, 0}, {3, 6, 0}}}, pose.moved({x, -6, 0}).turned(1, -45), skin);
      add({{{6, 6}, {-1.5f, 0, 0}, {3, 6, 0}}}, pose.moved({x, -6, 0}).turned(1, 45), skin);
    }
  }

  void add_banner() {
    struct Dye {
      std::string_view names;
      Color color;
    };
    static constexpr auto kBannerDyes = std::to_array<Dye>({
        {"white", {0xF9, 0xFF, 0xFE}},
        {"orange", {0xF9, 0x80, 0x1D}},
        {"magenta", {0xC7, 0x4E, 0xBD}},
        {"light_blue", {0x3A, 0xB3, 0xDA}},
        {"yellow", {0xFE, 0xD8, 0x3D}},
        {"lime", {0x80, 0xC7, 0x1F}},
        {"pink", {0xF3, 0x8B, 0xAA}},
        {"gray", {0x47, 0x4F, 0x52}},
        {"light_gray", {0x9D, 0x9D, 0x97}},
        {"cyan", {0x16, 0x9C, 0x9C}},
        {"purple", {0x89, 0x32, 0xB8}},
        {"blue", {0x3C, 0x44, 0xAA}},
        {"brown", {0x83, 0x54, 0x32}},
        {"green", {0x5E, 0x7C, 0x16}},
        {"red", {0xB0, 0x2E, 0x26}},
        {"black", {0x1D, 0x1D, 0x21}},
    });
    const Dye* dye = first_match(kBannerDyes, kind("_banner"));
    if (dye == nullptr) return;
    EntityTexture skin = texture("banner/banner_base banner_base");
    const glm::vec3 origin = is_on_wall() ? glm::vec3(0, -23.0f / 3, -7) : glm::vec3(0, 8, 0);
    const Pose pose = on_floor().moved(origin).scaled(2.0f / 3).flipped();
    add({{{0, 42}, {-10, -32, -1}, {20, 2, 2}}}, pose, skin);
    if (!is_on_wall()) add({{{44, 0}, {-1, -30, -1}, {2, 42, 2}}}, pose, skin);
    skin.tint = dye->color;
    add({{{0, 0}, {-10, -32, -2}, {20, 40, 1}}}, pose, skin);
  }

  void add_head() {
    struct Head {
      std::string_view names;
      std::string_view textures;
    };
    static constexpr auto kHeads = std::to_array<Head>({{"skeleton", "skeleton/skeleton"},
                                                        {"wither_skeleton", "skeleton/wither_skeleton"},
                                                        {"creeper", "creeper/creeper"},
                                                        {"zombie", "zombie/zombie"},
                                                        {"player", "player/wide/steve steve"}});
    const std::string_view mob = kind("_");
    // Unlike a sign, a head faces north at rotation 0.
    const Pose pose = (is_on_wall() ? on_floor().moved({0, 4, -4}) : on_floor().turned(1, 180)).flipped();
    if (mob == "piglin") add_piglin_head(pose);
    if (mob == "dragon") add_dragon_head(pose.moved({0, -6, 0}).scaled(0.75f));
    const Head* head = first_match(kHeads, mob);
    if (head == nullptr) return;
    const EntityTexture skin = texture(head->textures);
    add({{{0, 0}, {-4, -8, -4}, {8, 8, 8}}}, pose, skin);
    if (mob == "zombie" || mob == "player") add({{{32, 0}, {-4, -8, -4}, {8, 8, 8}, 0.25f}}, pose, skin);
  }

  void add_piglin_head(const Pose& pose) {
    const EntityTexture skin = texture("piglin/piglin");
    add({{{0, 0}, {-5, -8, -4}, {10, 8, 8}},
         {{31, 1}, {-2, -4, -5}, {4, 4, 1}},
         {{2, 4}, {2, -2, -5}, {1, 2, 1}},
         {{2, 0}, {-3, -2, -5}, {1, 2, 1}}},
        pose, skin);
    add({{{51, 6}, {0, 0, -2}, {1, 5, 4}}}, pose.moved({4.5f, -6, 0}).turned(2, -30), skin);
    add({{{39, 6}, {-1, 0, -2}, {1, 5, 4}}}, pose.moved({-4.5f, -6, 0}).turned(2, 30), skin);
  }

  void add_dragon_head(const Pose& pose) {
    const EntityTexture skin = texture("enderdragon/dragon", 256);
    add({{{176, 44}, {-6, -1, -24}, {12, 5, 16}}, {{112, 30}, {-8, -8, -10}, {16, 16, 16}}}, pose, skin);
    for (const float x : {-5.0f, 3.0f})
      add({{{0, 0}, {x, -12, -4}, {2, 4, 6}}, {{112, 0}, {x, -3, -22}, {2, 2, 4}}}, pose, skin);
    add({{{176, 65}, {-6, 0, -16}, {12, 4, 16}}}, pose.moved({0, 4, -8}).turned(0, 11.5f), skin);
  }

  /// The lid and the base overlap, and each one's texture has holes where the other shows.
  void add_shulker_box() {
    const bool is_dyed = state_.path() != "shulker_box";
    const EntityTexture skin =
        texture(is_dyed ? fmt::format("shulker/shulker_{}", kind("_shulker_box")) : "shulker/shulker");
    const std::string_view facing = state_.get("facing");
    float tilt = facing == "down" ? 180.0f : 90.0f;
    if (facing == "up" || facing.empty()) tilt = 0;
    add({{{0, 28}, {-8, 0, -8}, {16, 8, 16}}, {{0, 0}, {-8, -8, -8}, {16, 12, 16}}},
        on_floor().moved({0, 8, 0}).turned(0, tilt).flipped(), skin);
  }

  void add_pot() {
    const EntityTexture base = texture("decorated_pot/decorated_pot_base", 32);
    const EntityTexture side = texture("decorated_pot/decorated_pot_side", 16);
    if (base.image == nullptr || side.image == nullptr) return;
    add({{{0, 0}, {4, 17, 4}, {8, 3, 8}, -0.1f}, {{0, 5}, {5, 20, 5}, {6, 1, 6}, 0.2f}},
        at_corner().moved({0, 37, 16}).flipped(), base);
    add({{{-14, 13}, {1, 0, 1}, {14, 0, 14}}, {{-14, 13}, {1, 16, 1}, {14, 0, 14}}}, at_corner(), base);
    for (const float degrees : {0.0f, 90.0f, 180.0f, 270.0f})
      add({{{1, 0}, {-7, -16, -7}, {14, 16, 0}}}, on_floor().turned(1, degrees).flipped(), side);
  }

  void add_bell() {
    add({{{0, 0}, {5, 6, 5}, {6, 7, 6}}, {{0, 13}, {4, 4, 4}, {8, 2, 8}}}, {}, texture("bell/bell_body", 32));
  }

  void add_conduit() { add({{{0, 0}, {5, 5, 5}, {6, 6, 6}}}, {}, texture("conduit/base", 32)); }

  const Packs& packs_;
  const BlockState& state_;
  std::vector<ModelQuad> quads_;
  std::optional<Error> error_;
};

}  // namespace

Result<std::vector<ModelQuad>> entity_quads(const Packs& packs, const BlockState& state) {
  return EntityBuilder(packs, state).build();
}

}  // namespace cairn
