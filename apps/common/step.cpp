#include "common/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cairn/blocks.hpp"

namespace cairn::cli {
namespace {

constexpr std::array<std::string_view, 5> kVerbs{"add", "remove", "paint", "replace", "stamp"};
constexpr std::array<std::string_view, 5> kShapeOptions{"--sphere", "--box", "--cylinder", "--line", "--flood"};

Value<Sphere> sphere_value() {
  return reals_value("X,Y,Z,R").map([](const std::vector<double>& n) { return Sphere{{n[0], n[1], n[2]}, n[3]}; });
}

template <typename Round>
Value<Round> segment_value() {
  return reals_value("X0,Y0,Z0,X1,Y1,Z1,R").map([](const std::vector<double>& n) {
    return Round{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]};
  });
}

Value<Vec3i> turns_value() {
  return {"N|X,Y,Z", [](std::string_view text) -> Result<Vec3i> {
            if (const auto turns = int_value(std::numeric_limits<int>::min()).parse(text)) return Vec3i(0, *turns, 0);
            if (const auto turns = cell_value().parse(text)) return turns;
            return usage_error("expected a number of quarter turns about Y, or three as X,Y,Z");
          }};
}

Value<glm::bvec3> axes_value() {
  return {"AXES", [](std::string_view text) -> Result<glm::bvec3> {
            const auto has = [&](const char* letters) { return text.find_first_of(letters) != std::string_view::npos; };
            if (!has("xyzXYZ") || text.find_first_not_of("xyzXYZ,") != std::string_view::npos) {
              return usage_error("expected some of the letters x, y and z");
            }
            return glm::bvec3(has("xX"), has("yY"), has("zZ"));
          }};
}

Result<void> check_one_given(bool color, bool index, bool block, std::string_view names) {
  if (std::ranges::count(std::array{color, index, block}, true) == 1) return {};
  return usage_error(fmt::format("give one of {}", names));
}

/// Makes an ink from whichever of a colour, a palette index and a block was given.
Result<Ink> ink_of(std::optional<Color> color, std::optional<int> index, const std::optional<std::string>& block,
                   const Snapshot& world) {
  if (color) return Ink(*color);
  if (block)
    return block_material(*block, world.materials()).and_then([](const Material& m) { return Result<Ink>(m); });
  const auto materials = world.materials();
  const auto found = std::ranges::find_if(materials, [&](const Material& each) { return each.palette_index == index; });
  if (found == materials.end()) return usage_error(fmt::format("the world has no palette index {}", index.value_or(0)));
  return Ink(*found);
}

}  // namespace

void Step::declare(Options& options) {
  const auto verbs = word_value({kVerbs.begin(), kVerbs.end()}).map([](std::size_t i) { return static_cast<Verb>(i); });
  options.add("VERB", verb_, verbs, "add, remove, paint, replace or stamp").may_be_absent = true;
  options.add("--sphere", sphere_, sphere_value(), "The voxels within R of a point");
  options.add("--box", box_, box_value(), "The voxels of X0,Y0,Z0,X1,Y1,Z1, corners included");
  options.add("--cylinder", cylinder_, segment_value<Cylinder>(), "With flat ends at two points");
  options.add("--line", line_, segment_value<cairn::Line>(), "The voxels within R of a segment");
  options.add("--flood", flood_, cell_value(), "The voxels that are like this one, and joined to it");
  options.add("--within", within_, box_value(), "The box that a flood must not leave");
  options.add_flag("--any-solid", any_solid_, "Let a flood cross all solid voxels, whatever their colour");
  options.add("--color", color_, color_value(), "What add, paint and replace leave");
  options.add("--index", index_, int_value(0, 255), "In place of --color: an entry of the world's palette");
  // A block is checked later, against the world, which may hold ones that Cairn does not know.
  options.add("--block", block_, text_value("STATE"),
              "In place of --color: a Minecraft block, as in oak_slab[type=top]");
  options.add("--from", from_, color_value(), "The colour to replace");
  options.add("--from-index", from_index_, int_value(0, 255), "In place of --from: an entry of the world's palette");
  options.add("--from-block", from_block_, text_value("PATTERN"),
              "In place of --from: Minecraft blocks, as in oak_stairs or *_slab[type=top]");
  options.add("--model", model_, path_value(), "The file to stamp");
  options.add("--entry", entry_, text_value("NAME"), "Of a zip or an .npz that holds several models: the one to stamp");
  options.add("--at", at_, cell_value(), "Where the lowest corner of the stamp lands");
  options.add("--turn", turns_, turns_value(), "Quarter turns of the stamp: about Y, or about X, then Y, then Z");
  options.add("--mirror", mirror_, axes_value(), "Reverse the stamp along these axes before it is turned, as in xz");
}

std::vector<std::string_view> Step::given() const {
  std::vector<std::string_view> names;
  const auto note = [&](std::string_view name, const auto& value) {
    if (value) names.push_back(name);
  };
  note("--sphere", sphere_);
  note("--box", box_);
  note("--cylinder", cylinder_);
  note("--line", line_);
  note("--flood", flood_);
  note("--within", within_);
  note("--any-solid", any_solid_);
  note("--color", color_);
  note("--index", index_);
  note("--block", block_);
  note("--from-block", from_block_);
  note("--from", from_);
  note("--from-index", from_index_);
  note("--model", model_);
  note("--entry", entry_);
  note("--at", at_);
  note("--turn", turns_);
  note("--mirror", mirror_);
  return names;
}

Result<void> Step::check_options() const {
  if (!verb_) return usage_error(fmt::format("a step starts with one of {}", fmt::join(kVerbs, ", ")));
  const std::string_view verb = kVerbs[static_cast<std::size_t>(*verb_)];
  std::vector<std::string_view> allowed{kShapeOptions.begin(), kShapeOptions.end()};
  if (flood_) allowed.insert(allowed.end(), {"--within", "--any-solid"});
  if (verb_ != Verb::remove) allowed.insert(allowed.end(), {"--color", "--index", "--block"});
  if (verb_ == Verb::replace) allowed.insert(allowed.end(), {"--from", "--from-index", "--from-block"});
  if (verb_ == Verb::stamp) allowed = {"--model", "--entry", "--at", "--turn", "--mirror"};

  std::ptrdiff_t shapes = 0;
  for (const std::string_view name : given()) {
    if (std::ranges::count(allowed, name) == 0)
      return usage_error(fmt::format("this {} has no use for {}", verb, name));
    shapes += std::ranges::count(kShapeOptions, name);
  }
  if (shapes > 1 || (shapes == 0 && verb_ != Verb::replace && verb_ != Verb::stamp)) {
    return usage_error(fmt::format("{} takes one shape: {}", verb, fmt::join(kShapeOptions, ", ")));
  }
  if (flood_ && !within_) return usage_error("--flood needs a bound: give --within BOX");
  if (verb_ == Verb::remove || verb_ == Verb::stamp) return {};
  return check_one_given(color_.has_value(), index_.has_value(), block_.has_value(),
                         "--color RRGGBB, --index N and --block STATE");
}

std::optional<Shape> Step::shape() const {
  if (sphere_) return *sphere_;
  if (box_) return *box_;
  if (cylinder_) return *cylinder_;
  if (line_) return *line_;
  if (flood_ && within_) return Flood{*flood_, *within_, any_solid_};
  return std::nullopt;
}

Result<Edit> Step::stamp(StepContext& context) const {
  if (!model_ || !at_) return usage_error("stamp needs --model FILE and --at X,Y,Z");
  CAIRN_ASSIGN(const Snapshot model, context.models.open(*model_, entry_.value_or("")));
  return Edit(Stamp{model, *at_, turns_.value_or(Vec3i(0)), mirror_.value_or(glm::bvec3(false))});
}

Result<Edit> Step::brush(const Snapshot& world) const {
  const Shape region = shape().value_or(Box{});
  if (verb_ == Verb::remove) return Edit(Remove{region});
  if (verb_ == Verb::replace && block_ && block_->find('*') != std::string::npos && from_block_ && !color_ && !index_)
    return check_block_pattern(*block_, world.materials()).and_then([&] { return replacement({}, world); });
  return ink_of(color_, index_, block_, world).and_then([&](const Ink& ink) -> Result<Edit> {
    if (verb_ == Verb::add) return Edit(Add{region, ink});
    return verb_ == Verb::paint ? Edit(Paint{region, ink}) : replacement(ink, world);
  });
}

Result<Edit> Step::replacement(const Ink& ink, const Snapshot& world) const {
  const auto given = check_one_given(from_.has_value(), from_index_.has_value(), from_block_.has_value(),
                                     "--from RRGGBB, --from-index N and --from-block PATTERN");
  if (!given) return given.error();
  if (!from_block_) {
    return ink_of(from_, from_index_, {}, world).and_then([&](const Ink& from) {
      return Result<Edit>(Replace{from, ink, shape()});
    });
  }
  ReplaceBlocks replace{*from_block_, ink, shape()};
  if (block_) replace.to = *block_;
  return check_block_pattern(*from_block_, world.materials()).and_then([&] { return Result<Edit>(replace); });
}

Result<Edit> Step::edit(StepContext& context) const {
  return check_options()
      .and_then([&] { return verb_ == Verb::stamp ? stamp(context) : brush(context.world); })
      .and_then([](const Edit& edit) { return validate(edit).and_then([&] { return Result<Edit>(edit); }); });
}

}  // namespace cairn::cli
