#include "common/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "platform/numbers.hpp"

namespace cairn::cli {
namespace {

/// Returns nothing unless all of `text` is one finite number that fits in a `T`.
template <typename T, typename... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
  T number{};
  const auto [rest, error] = read_number(text, number, base...);
  if (error != std::errc{} || !rest.empty() || !std::isfinite(number)) return std::nullopt;
  return number;
}

template <typename T, std::size_t Count>
std::optional<std::array<T, Count>> parse_numbers(std::string_view text, std::string_view separators = ",") {
  std::array<T, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t end = i + 1 < Count ? text.find_first_of(separators) : text.size();
    if (end == std::string_view::npos) return std::nullopt;
    std::string_view part = trimmed(text.substr(0, end));
    if (part.starts_with('+') && !part.starts_with("+-")) part.remove_prefix(1);
    const auto number = parse_number<T>(part);
    if (!number) return std::nullopt;
    numbers[i] = *number;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

template <typename T>
Value<T> bounded_value(std::string name, std::string kind, T min, T max) {
  if (max != std::numeric_limits<T>::max()) {
    kind += fmt::format(" from {} to {}", min, max);
  } else if (min != std::numeric_limits<T>::lowest()) {
    kind += fmt::format(" of {} or more", min);
  }
  return {std::move(name), [=](std::string_view text) -> Result<T> {
            const auto parsed = parse_numbers<T, 1>(text);
            if (!parsed || parsed->front() < min || parsed->front() > max) return usage_error("expected " + kind);
            return parsed->front();
          }};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

Error usage_error(std::string message) { return Error{ErrorCode::invalid_argument, std::move(message)}; }

Value<std::string> text_value(std::string name) {
  return {std::move(name), [](std::string_view text) { return std::string(text); }};
}

Value<std::filesystem::path> path_value(std::string name) {
  return {std::move(name), [](std::string_view text) -> Result<std::filesystem::path> {
            if (text.empty()) return usage_error("expected a file's name");
            return std::filesystem::path(text);
          }};
}

Value<int> int_value(int min, int max) { return bounded_value("N", "a whole number", min, max); }

Value<std::uint64_t> seed_value() {
  return {"S", [](std::string_view text) -> Result<std::uint64_t> {
            if (const auto n = parse_numbers<std::uint64_t, 1>(text)) return n->front();
            if (const auto n = parse_numbers<std::int64_t, 1>(text)) return static_cast<std::uint64_t>(n->front());
            return usage_error("expected a whole number that fits 64 bits");
          }};
}

Value<double> real_value(std::string name, double min, double max) {
  return bounded_value(std::move(name), "a number", min, max);
}

Value<std::vector<double>> reals_value(const std::string& name) {
  return {name, [=](std::string_view text) -> Result<std::vector<double>> {
            const auto count = static_cast<std::size_t>(std::ranges::count(name, ',') + 1);
            std::vector<double> numbers;
            while (numbers.size() < count) {
              const std::size_t end = numbers.size() + 1 < count ? text.find(',') : text.size();
              const auto number = parse_numbers<double, 1>(text.substr(0, end));
              if (!number) return usage_error(fmt::format("expected {}: {} numbers", name, count));
              numbers.push_back(number->front());
              text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1);
            }
            return numbers;
          }};
}

Value<Shard> shard_value() {
  return {"K/N", [](std::string_view text) -> Result<Shard> {
            const auto [index, count] = parse_numbers<int, 2>(text, "/").value_or(std::array{0, 0});
            if (index >= 0 && index < count && count <= Shard::kMaxCount) return Shard{index, count};
            return usage_error(fmt::format("expected K/N, with K from 0 to N - 1 and N up to {}", Shard::kMaxCount));
          }};
}

Value<Vec3i> cell_value() {
  return {"X,Y,Z", [](std::string_view text) -> Result<Vec3i> {
            const auto n = parse_numbers<int, 3>(text);
            if (!n) return usage_error("expected X,Y,Z: three whole numbers that fit 32 bits");
            return Vec3i((*n)[0], (*n)[1], (*n)[2]);
          }};
}

Value<Vec3d> point_value() {
  return {"X,Y,Z", [](std::string_view text) -> Result<Vec3d> {
            const auto n = parse_numbers<double, 3>(text);
            if (!n) return usage_error("expected X,Y,Z: three numbers");
            return Vec3d((*n)[0], (*n)[1], (*n)[2]);
          }};
}

Value<Box> box_value() {
  return {"BOX", [](std::string_view text) -> Result<Box> {
            const auto n = parse_numbers<int, 6>(text);
            if (!n) return usage_error("expected X0,Y0,Z0,X1,Y1,Z1: six whole numbers that fit 32 bits");
            return Box::between({(*n)[0], (*n)[1], (*n)[2]}, {(*n)[3], (*n)[4], (*n)[5]});
          }};
}

Value<Color> color_value() {
  return {"RRGGBB", [](std::string_view text) -> Result<Color> {
            text = trimmed(text);
            if (text.starts_with('#')) text.remove_prefix(1);
            const auto rgb = parse_number<std::uint32_t>(text, 16);
            if (!rgb || text.size() != 6) return usage_error("expected RRGGBB: six hexadecimal digits");
            const auto byte = [&](int shift) { return static_cast<std::uint8_t>(*rgb >> shift); };
            return Color{byte(16), byte(8), byte(0)};
          }};
}

Value<LodRule> lod_rule_value() {
  return choice_value<LodRule>({{"silhouette", LodRule::silhouette}, {"majority", LodRule::majority}});
}

Value<glm::ivec2> size_value(int max) {
  return {"WxH", [=](std::string_view text) -> Result<glm::ivec2> {
            const auto n = parse_numbers<int, 2>(text, "xX");
            if (!n || std::ranges::min(*n) < 1) return usage_error("expected a width and a height, as in 1920x1080");
            if (std::ranges::max(*n) > max) return usage_error(fmt::format("the limit is {} a side", max));
            return glm::ivec2((*n)[0], (*n)[1]);
          }};
}

Value<std::size_t> word_value(std::vector<std::string> words) {
  std::string name = fmt::format("{}", fmt::join(words, "|"));
  return {std::move(name), [words = std::move(words)](std::string_view text) -> Result<std::size_t> {
            const auto lower = [](unsigned char letter) { return std::tolower(letter); };
            for (std::size_t place = 0; place < words.size(); ++place) {
              if (std::ranges::equal(trimmed(text), words[place], {}, lower, lower)) return place;
            }
            return usage_error(fmt::format("expected one of {}", fmt::join(words, ", ")));
          }};
}

}  // namespace cairn::cli
