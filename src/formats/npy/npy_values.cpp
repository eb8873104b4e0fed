#include "formats/npy/npy_values.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/common/dense.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxLabels = 1 << 22;
constexpr Color kMaskColor{200, 200, 200};

/// Reads an array's numbers, whatever their type and byte order.
class NpyNumbers {
 public:
  NpyNumbers(Bytes data, const NpyHeader& header) : data_(data), header_(header) {}

  std::size_t count() const { return data_.size() / header_.item_bytes; }
  std::size_t item_bytes() const { return header_.item_bytes; }
  bool is_real() const { return header_.kind == NpyHeader::Kind::real; }

  double number(std::size_t offset) const {
    const std::uint64_t stored = bits(offset);
    if (header_.kind == NpyHeader::Kind::signed_integer) return static_cast<double>(static_cast<std::int64_t>(stored));
    if (!is_real()) return static_cast<double>(stored);
    if (header_.item_bytes == 8) return std::bit_cast<double>(stored);
    return static_cast<double>(header_.item_bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(stored))
                                                       : glm::unpackHalf1x16(static_cast<std::uint16_t>(stored)));
  }

  /// Returns a distinct label for each integer of any width, or nothing for a float that is not an integer.
  std::optional<std::int64_t> label(std::size_t offset) const {
    if (!is_real()) return static_cast<std::int64_t>(bits(offset));
    const double value = number(offset);
    if (!(std::abs(value) < 0x1p62) || value != std::trunc(value)) return std::nullopt;
    return static_cast<std::int64_t>(value);
  }

 private:
  /// Signed integers are sign-extended.
  std::uint64_t bits(std::size_t offset) const {
    const int size = header_.item_bytes;
    std::uint64_t stored = 0;
    for (int byte = 0; byte < size; ++byte)
      stored = stored << 8 | data_[offset + (header_.big_endian ? byte : size - 1 - byte)];
    if (header_.kind == NpyHeader::Kind::boolean) return stored != 0 ? 1 : 0;
    if (header_.kind != NpyHeader::Kind::signed_integer) return stored;
    return static_cast<std::int64_t>(stored << (64 - 8 * size)) >> (64 - 8 * size);
  }

  Bytes data_;
  const NpyHeader& header_;
};

/// Calls `scan(first, end)` for runs that cover the array's items, on any thread.
Result<void> scan_items(const NpyNumbers& numbers, const Reading& reading,
                        const std::function<Result<void>(std::size_t, std::size_t)>& scan) {
  constexpr std::size_t kRun = 1 << 15;
  constexpr std::size_t kRunsBetweenDrops = 32;
  for (std::size_t start = 0; start < numbers.count(); start += kRun * kRunsBetweenDrops) {
    CAIRN_TRY(parallel_for(kRunsBetweenDrops, [&](std::size_t run) {
      const std::size_t first = std::min(start + run * kRun, numbers.count());
      return scan(first, std::min(first + kRun, numbers.count()));
    }));
    reading.drop_pages();
  }
  return {};
}

/// Calls `voxel_at(offset)` for each cell.
template <typename VoxelAt>
Result<WorldState> read_cells(const NpyLayout& layout, std::vector<Material> materials, const Reading& reading,
                              const VoxelAt& voxel_at) {
  const int axis = layout.stride.x < layout.stride.z ? 0 : 2;
  const auto read_row = [&](Vec3i first, std::span<Voxel> row) {
    const Vec3l steps = Vec3l(first) * layout.stride;
    std::size_t offset = steps.x + steps.y + steps.z;
    for (Voxel& voxel : row) voxel = voxel_at(std::exchange(offset, offset + layout.stride[axis]));
  };
  return read_dense({Vec3i(0), layout.size - 1}, axis, read_row, std::move(materials), reading);
}

/// Returns the sorted labels, without 0.
Result<std::set<std::int64_t>> find_labels(const NpyNumbers& numbers, const Reading& reading) {
  std::mutex mutex;
  std::set<std::int64_t> labels;
  CAIRN_TRY(scan_items(numbers, reading, [&](std::size_t first, std::size_t end) -> Result<void> {
    std::unordered_set<std::int64_t> found;
    for (std::int64_t last = 0; first < end; ++first) {
      const auto label = numbers.label(first * numbers.item_bytes());
      if (!label) {
        return fail(ErrorCode::unsupported,
                    "the array holds one real number for each voxel, such as {}, and could be a density or a distance; "
                    "save the cells that are solid, as in array > 0.5",
                    numbers.number(first * numbers.item_bytes()));
      }
      if (*label != 0 && std::exchange(last, *label) != *label) found.insert(*label);
    }
    const std::scoped_lock lock(mutex);
    labels.insert(found.begin(), found.end());
    if (labels.size() <= kMaxLabels) return {};
    return fail(ErrorCode::too_large, "the array passes the limit of {} different labels", kMaxLabels);
  }));
  return labels;
}

/// Spaces hues by the golden angle, so that close labels differ. Each later `attempt` gives a pseudo-random colour.
Color label_color(std::int64_t label, std::uint32_t attempt) {
  if (label == 1) return kMaskColor;
  const std::uint64_t hash = static_cast<std::uint64_t>(label) * 0x9E3779B97F4A7C15;
  if (attempt != 0) {
    const std::uint64_t bits = ((hash ^ hash >> 29) + attempt) * 0xBF58476D1CE4E5B9 >> 40;
    return {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8),
            static_cast<std::uint8_t>(bits >> 16)};
  }
  const double hue = 6 * std::ldexp(static_cast<double>(hash >> 40), -24);
  const double high = 170 + static_cast<double>((hash >> 16) % 71);
  const double low = 40 + static_cast<double>((hash >> 24) % 61);
  const auto channel = [&](double centre) {
    const double away = std::abs(std::fmod(hue - centre + 9, 6) - 3);
    return static_cast<std::uint8_t>(std::lerp(high, low, std::clamp(away - 1, 0.0, 1.0)));
  };
  return {channel(0), channel(2), channel(4)};
}

/// Each label has a colour of its own. Those from 1 to 255 are also palette indices.
Result<WorldState> read_labels(const NpyNumbers& numbers, const NpyLayout& layout, const Reading& reading) {
  CAIRN_ASSIGN(const std::set<std::int64_t> labels, find_labels(numbers, reading));
  std::unordered_map<std::int64_t, Voxel> voxels;
  std::vector<Material> materials;
  std::vector<bool> taken(labels.size() > 1 ? 1 << 24 : 0);
  const auto take = [&](Color color) {
    const int number = color.r << 16 | color.g << 8 | color.b;
    const bool is_free = taken.empty() || !taken[number];
    if (!taken.empty()) taken[number] = true;
    return is_free;
  };
  take(kMaskColor);
  for (const std::int64_t label : labels) {
    Color color = label_color(label, 0);
    for (std::uint32_t attempt = 1; label != 1 && !take(color); ++attempt) color = label_color(label, attempt);
    voxels[label] = Voxel::colored(color);
    if (label < 1 || label > 255) continue;
    materials.push_back({.color = color, .palette_index = static_cast<std::uint8_t>(label)});
    voxels[label] = Voxel::of_material(static_cast<std::uint32_t>(materials.size() - 1), materials.back());
  }
  const std::size_t unnumbered = labels.size() - materials.size();
  CAIRN_ASSIGN(WorldState state, read_cells(layout, std::move(materials), reading, [&](std::size_t offset) {
                 const std::int64_t label = numbers.label(offset).value_or(0);
                 return label == 0 ? Voxel{} : voxels.at(label);
               }));
  add_loss(state.source.skipped, "label_numbers", unnumbered);
  return state;
}

/// Finds the values of full intensity for the colours and for alpha: 1, 255 or 65,535, judged by the largest value.
Result<std::array<double, 2>> find_ranges(const NpyNumbers& numbers, const NpyLayout& layout, const Reading& reading) {
  std::mutex mutex;
  std::array<double, 2> largest{};
  const std::size_t items_between_channels = layout.channel_stride / numbers.item_bytes();
  CAIRN_TRY(scan_items(numbers, reading, [&](std::size_t first, std::size_t end) -> Result<void> {
    std::array<double, 2> own{};
    for (; first < end; ++first) {
      const double value = numbers.number(first * numbers.item_bytes());
      if (value <= std::min(own[0], layout.channels == 4 ? own[1] : own[0]) || !std::isfinite(value)) continue;
      double& most = own[first / items_between_channels % layout.channels == 3 ? 1 : 0];
      most = std::max(most, value);
    }
    const std::scoped_lock lock(mutex);
    largest = {std::max(largest[0], own[0]), std::max(largest[1], own[1])};
    return {};
  }));
  std::array<double, 2> ranges{};
  for (std::size_t i = 0; i < 2; ++i) {
    if (largest[i] > (numbers.is_real() ? 256 : 65535)) {
      return fail(ErrorCode::unsupported,
                  "the array's colours reach {}; scale them to run from 0 to 1, or from 0 to 255", largest[i]);
    }
    // Computed colours often overshoot 1 a little.
    ranges[i] = largest[i] > (numbers.is_real() ? 256 : 255) ? 65535 : 255;
    if (numbers.is_real() ? largest[i] < 2 : largest[i] <= 1) ranges[i] = 1;
  }
  return ranges;
}

Result<WorldState> read_scaled_colors(const NpyNumbers& numbers, const NpyLayout& layout, const Reading& reading) {
  CAIRN_ASSIGN(const auto ranges, find_ranges(numbers, layout, reading));
  std::atomic<std::uint64_t> clipped = 0;
  std::atomic<std::uint64_t> too_faint = 0;
  const auto voxel_at = [&](std::size_t offset) {
    glm::dvec4 rgba(255);
    for (int channel = 0; channel < layout.channels; ++channel) {
      const double value = numbers.number(offset + channel * layout.channel_stride);
      rgba[channel] = std::isnan(value) ? 0 : value * 255 / ranges[channel / 3];
    }
    if (layout.channels == 4 ? rgba.a <= 0 : Vec3d(rgba) == Vec3d(0)) return Voxel{};
    if (glm::clamp(rgba, -0.5, 255.5) != rgba) ++clipped;
    const glm::vec<4, std::uint8_t> bytes(glm::clamp(rgba, 0.0, 255.0) + 0.5);
    if (bytes.a < Voxel::kFaintest) ++too_faint;
    return Voxel::colored({bytes.r, bytes.g, bytes.b}, bytes.a);
  };
  CAIRN_ASSIGN(WorldState state, read_cells(layout, {}, reading, voxel_at));
  add_loss(state.source.skipped, "colors_out_of_range", clipped);
  add_loss(state.source.skipped, "faint_opacity", too_faint);
  return state;
}

}  // namespace

Result<WorldState> read_byte_colors(Bytes data, const NpyLayout& layout, Vec3i origin, const Reading& reading) {
  const int axis = layout.stride.x < layout.stride.z ? 0 : 2;
  std::atomic<std::uint64_t> too_faint = 0;
  const auto read_row = [&, layout](Vec3i first, std::span<Voxel> row) {
    const Vec3l steps = (Vec3l(first) - Vec3l(origin)) * layout.stride;
    const std::uint8_t* cell = &data[steps.x + steps.y + steps.z];
    const std::int64_t step = layout.channel_stride;
    std::uint64_t faint = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::uint8_t* at = cell + i * layout.stride[axis];
      const Color color{at[0], at[step], at[2 * step]};
      const std::uint8_t unless_black = color == Color{} ? 0 : 255;
      const std::uint8_t alpha = layout.channels == 4 ? at[3 * step] : unless_black;
      row[i] = alpha != 0 ? Voxel::colored(color, alpha) : Voxel{};
      faint += alpha != 0 && alpha < Voxel::kFaintest ? 1 : 0;
    }
    if (faint != 0) too_faint += faint;
  };
  CAIRN_ASSIGN(WorldState state, read_dense({origin, origin + (layout.size - 1)}, axis, read_row, {}, reading));
  add_loss(state.source.skipped, "faint_opacity", too_faint);
  return state;
}

Result<WorldState> read_npy_values(Bytes data, const NpyHeader& header, const NpyLayout& layout,
                                   const Reading& reading) {
  const NpyNumbers numbers(data, header);
  const bool is_bytes = header.kind == NpyHeader::Kind::unsigned_integer && header.item_bytes == 1;
  if (layout.channels > 1) {
    return is_bytes ? read_byte_colors(data, layout, Vec3i(0), reading) : read_scaled_colors(numbers, layout, reading);
  }
  if (header.kind != NpyHeader::Kind::boolean) return read_labels(numbers, layout, reading);
  return read_cells(layout, {}, reading,
                    [&](std::size_t offset) { return data[offset] != 0 ? Voxel::colored(kMaskColor) : Voxel{}; });
}

}  // namespace cairn
