#include "formats/quake/lightmaps.hpp"

#include <numeric>

#include "base/cursor.hpp"
#include "base/error.hpp"

namespace cairn::quake {
namespace {

constexpr int kBrightestSum = 4 * 255;
constexpr double kWidestLightmap = 4096;

/// One face's record in the BSPX lump DECOUPLED_LM.
struct DecoupledRecord {
  std::uint16_t width;
  std::uint16_t height;
  std::int32_t offset;
  std::array<glm::vec4, 2> axes;
};
static_assert(sizeof(DecoupledRecord) == 40);

/// Returns the game's layout, which has a sample for every `spacing` texels. An implausible size is left at 0.
Lightmap usual_layout(const BspFile& map, const FaceRecord& face, double spacing) {
  Lightmap layout;
  const Polygon polygon = map.polygon(face);
  for (int i = 0; i < 2; ++i) {
    const glm::dvec4 axis = glm::dvec4(map.texinfos[face.texinfo].axes[i]) / spacing;
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Vec3d corner : polygon.corners) {
      // Compilers sum in extended precision, and then round to a float.
      const auto place = static_cast<double>(static_cast<float>(glm::dot(axis, glm::dvec4(corner, 1))));
      low = std::min(low, std::floor(place));
      high = std::max(high, std::ceil(place));
    }
    if (!(high - low < kWidestLightmap)) return {};
    layout.axes[i] = axis - glm::dvec4(0, 0, 0, low);
    layout.size[i] = static_cast<int>(high - low) + 1;
  }
  return layout;
}

/// A face's record in a BSPX lump that has one of `size` bytes for each. It is empty if the map has no such lump.
Bytes record_in(const BspFile& map, const std::string& lump, std::size_t face, std::size_t size) {
  const auto found = map.extensions.find(lump);
  const bool whole = found != map.extensions.end() && found->second.size() == map.faces.size() * size;
  return whole ? found->second.subspan(face * size, size) : Bytes();
}

/// Returns nothing if the lightmap does not fit in the lump.
std::optional<Lightmap> lightmap_of(const BspFile& map, std::size_t number) {
  FaceRecord face = map.faces[number];
  double spacing = 16;
  // LMSHIFT gives each face a spacing of its own. The face's record may then be for engines that do not know that.
  if (const Bytes shift = record_in(map, "LMSHIFT", number, 1); !shift.empty()) {
    spacing = std::ldexp(1.0, shift[0]);
    if (const Bytes offset = record_in(map, "LMOFFSET", number, 4); !offset.empty())
      face.light_offset = Cursor(offset).read<std::int32_t>();
    std::ranges::copy(record_in(map, "LMSTYLE", number, face.styles.size()), face.styles.begin());
  }
  const Bytes decoupled = record_in(map, "DECOUPLED_LM", number, sizeof(DecoupledRecord));
  const auto record = Cursor(decoupled).read<DecoupledRecord>();
  const std::int32_t offset = decoupled.empty() ? face.light_offset : record.offset;
  const auto styles = static_cast<int>(std::ranges::find(face.styles, 255) - face.styles.begin());
  if (offset == -1 || styles == 0) return Lightmap{};
  Lightmap lightmap = decoupled.empty() ? usual_layout(map, face, spacing)
                                        : Lightmap{{record.axes[0], record.axes[1]}, {record.width, record.height}};
  lightmap.styles = styles;
  Cursor input(map.lighting);
  input.skip(offset);
  lightmap.samples = input.take(std::int64_t{lightmap.size.x} * lightmap.size.y * styles, 3);
  const bool finite = std::isfinite(glm::dot(lightmap.axes[0], lightmap.axes[1]));
  return finite && !lightmap.samples.empty() ? std::optional(lightmap) : std::nullopt;
}

glm::vec3 sample_at(const Lightmap& lightmap, int x, int y) {
  glm::ivec3 sum(0);
  for (int style = 0; style < lightmap.styles; ++style) {
    const std::size_t at = 3 * ((static_cast<std::size_t>(style) * lightmap.size.y + y) * lightmap.size.x + x);
    sum += glm::ivec3(lightmap.samples[at], lightmap.samples[at + 1], lightmap.samples[at + 2]);
  }
  return sum;
}

}  // namespace

Lightmaps::Lightmaps(const BspFile& map, const Level& level, const Reading& reading) {
  if (!reading.options.voxelize.lightmaps || map.lighting.empty()) return;
  const bool is_decoupled = map.extensions.contains("DECOUPLED_LM");
  const std::string layout = is_decoupled ? "DECOUPLED_LM" : "LMSHIFT";
  if (map.extensions.contains(layout) &&
      record_in(map, layout, 0, is_decoupled ? sizeof(DecoupledRecord) : 1).empty()) {
    reading.warn(fmt::format("it is left unlit, because its BSPX lump {} does not match its faces", layout));
    unread_ = map.faces.size();
    return;
  }
  faces_.resize(map.faces.size());
  for (const Patch& patch : level.patches) {
    const Finish& finish = level.finishes[patch.finish];
    if (!patch.face || (finish.surface_kind != SurfaceKind::wall && finish.surface_kind != SurfaceKind::fence))
      continue;
    const std::optional<Lightmap> lightmap = lightmap_of(map, *patch.face);
    if (lightmap) faces_[*patch.face] = *lightmap;
    if (!lightmap) ++unread_;
  }
  if (unread_ != 0) reading.warn(fmt::format("{} faces are left unlit: their lightmaps are out of range", unread_));
  expose(level);
}

/// Chooses the exposure. Maps were made for a game whose players set their own brightness, so a dark one is brought
/// halfway to the neutral 128. No shadow is black, and the more of a map is unlit, the paler its shadows are.
void Lightmaps::expose(const Level& level) {
  constexpr double kNeutral = 128;
  constexpr std::size_t kNoLight = 2;
  constexpr int kMostSamplesASide = 32;
  std::vector<std::uint64_t> counts(kBrightestSum + 1);
  for (const Patch& patch : level.patches) {
    const Lightmap* lightmap = of(patch);
    if (lightmap == nullptr) continue;
    const glm::ivec2 step = lightmap->size / kMostSamplesASide + 1;
    for (int y = 0; y < lightmap->size.y; y += step.y) {
      for (int x = 0; x < lightmap->size.x; x += step.x) {
        const glm::vec3 sample = sample_at(*lightmap, x, y);
        ++counts[static_cast<std::size_t>(std::max({sample.r, sample.g, sample.b}))];
      }
    }
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  if (counts.back() == 0) return;
  const auto value_at = [&](std::uint64_t percent) {
    return static_cast<float>(std::ranges::upper_bound(counts, counts.back() * percent / 100) - counts.begin());
  };
  const double gain = std::clamp(std::sqrt(kNeutral / (static_cast<double>(value_at(80)) + 1)), 1.0, 4.0);
  const double darkest = 0.2 + 0.6 * static_cast<double>(counts[kNoLight]) / static_cast<double>(counts.back());
  factors_.resize(kStepsForEachValue * kBrightestSum + 2);
  for (std::size_t step = 0; step < factors_.size(); ++step) {
    const double light = gain * static_cast<double>(step) / (kStepsForEachValue * kNeutral);
    factors_[step] = static_cast<float>(darkest + (1 - darkest) * std::min(light, 2.0));
  }
  usual_ = factor_for(value_at(60));
}

const Lightmap* Lightmaps::of(const Patch& patch) const {
  return patch.face && !faces_.empty() && !faces_[*patch.face].samples.empty() ? &faces_[*patch.face] : nullptr;
}

glm::vec3 Lightmaps::at(const Lightmap& lightmap, glm::dvec2 place) const {
  const glm::ivec2 last = lightmap.size - 1;
  const glm::dvec2 within = glm::clamp(place, glm::dvec2(0), glm::dvec2(last));
  const glm::ivec2 low = within;
  const glm::ivec2 high = glm::min(low + 1, last);
  const glm::vec2 share = within - glm::dvec2(low);
  const auto row = [&](int y) {
    return glm::mix(sample_at(lightmap, low.x, y), sample_at(lightmap, high.x, y), share.x);
  };
  const glm::vec3 value = glm::mix(row(low.y), row(high.y), share.y);
  return {factor_for(value.r), factor_for(value.g), factor_for(value.b)};
}

}  // namespace cairn::quake
