#include "formats/minecraft/layout_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cairn::minecraft::layout {
namespace {

bool says_anything(const NbtValue& value) {
  return value.integer != 0 || value.real != 0 || !value.text.empty() ||
         std::ranges::any_of(value.elements, [](std::int64_t each) { return each != 0; }) ||
         std::ranges::any_of(value.children, says_anything);
}

}  // namespace

void Step::lose() const {
  add_loss(*lost, std::array{"item_data", "block_entity_data", "entity_data"}[static_cast<std::size_t>(holder)]);
}

void Step::lose(const NbtValue& value) const {
  if (says_anything(value)) lose();
}

void Step::drop(NbtValue& nbt) const {
  nbt.children.clear();
  add_loss(*lost, std::array{"items", "block_entities", "entities"}[static_cast<std::size_t>(holder)]);
}

NbtValue id_tag(std::string_view id) {
  return text_tag(fmt::format("{}{}", id.find(':') == std::string_view::npos ? "minecraft:" : "", id));
}

std::string_view word_at(std::string_view words, std::int64_t index) {
  for (; index > 0 && !words.empty(); --index) take_until(words, ' ');
  return index == 0 ? take_until(words, ' ') : std::string_view();
}

std::optional<int> word_number(std::string_view words, std::string_view word) {
  for (int index = 0; !words.empty(); ++index) {
    if (take_until(words, ' ') == word) return index;
  }
  return std::nullopt;
}

std::optional<std::string_view> paired_word(std::string_view pairs, std::string_view word, bool forwards) {
  while (!pairs.empty()) {
    std::string_view second = take_until(pairs, ' ');
    const std::string_view first = take_until(second, '=');
    if (word == (forwards ? first : second)) return forwards ? second : first;
  }
  return std::nullopt;
}

NbtValue* find_at(NbtValue& nbt, std::string_view path) {
  NbtValue* tag = &nbt;
  while (tag != nullptr && !path.empty()) tag = tag->find(take_until(path, '>'));
  return tag;
}

NbtValue take_at(NbtValue& nbt, std::string_view path) {
  const std::string_view key = take_until(path, '>');
  if (path.empty()) return nbt.take(key);
  NbtValue* inner = nbt.find(key);
  if (inner == nullptr) return {};
  NbtValue taken = take_at(*inner, path);
  if (taken.exists() && inner->children.empty()) nbt.take(key);
  return taken;
}

void put_at(NbtValue& nbt, std::string_view path, NbtValue value) {
  if (!value.exists() || nbt.type != NbtType::compound) return;
  const std::string_view key = take_until(path, '>');
  if (path.empty()) {
    nbt.set(key, std::move(value));
    return;
  }
  NbtValue* inner = nbt.find(key);
  if (inner == nullptr || inner->type != NbtType::compound) inner = &nbt.set(key, NbtValue::compound());
  put_at(*inner, path, std::move(value));
}

std::span<NbtValue> compounds_at(NbtValue& nbt, std::string_view path) {
  NbtValue* list = find_at(nbt, path);
  if (list == nullptr || list->type != NbtType::list || list->children.empty() ||
      list->children[0].type != NbtType::compound)
    return {};
  return list->children;
}

void move_tags(NbtValue& nbt, std::string_view pairs, const Step& step) {
  while (!pairs.empty()) {
    std::string_view newer = take_until(pairs, ' ');
    const std::string_view older = take_until(newer, '=');
    put_at(nbt, step.is_upgrade() ? newer : older, take_at(nbt, step.is_upgrade() ? older : newer));
  }
}

void lose_tags(NbtValue& nbt, std::string_view older, std::string_view newer, const Step& step) {
  for (std::string_view paths = step.is_upgrade() ? older : newer; !paths.empty();)
    step.lose(take_at(nbt, take_until(paths, ' ')));
}

}  // namespace cairn::minecraft::layout
