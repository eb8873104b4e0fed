// Text components, which were JSON in a string until 1.21.5, and are NBT from then on.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

using TextJson = nlohmann::ordered_json;

constexpr std::string_view kTextFlags = "bold italic underlined strikethrough obfuscated interpret";

/// Returns a discarded value for text that is not JSON, or that nests deeper than any real component.
TextJson parse_text_json(std::string_view text) {
  constexpr std::ptrdiff_t kDeepest = 64;
  bool is_too_deep = false;
  const auto watch_depth = [&](int depth, TextJson::parse_event_t /*event*/, TextJson& /*parsed*/) {
    is_too_deep |= depth > kDeepest;
    return !is_too_deep;
  };
  TextJson json = TextJson::parse(from_modified_utf8(text), watch_depth, false);
  if (is_too_deep) json = TextJson::value_t::discarded;
  return json;
}

NbtValue json_tag(const TextJson& json) {
  return NbtValue::of_text(to_modified_utf8(json.dump(-1, ' ', false, TextJson::error_handler_t::replace)));
}

NbtValue as_text_compound(NbtValue component) {
  if (component.type == NbtType::compound) return component;
  NbtValue compound = NbtValue::compound();
  compound.set("text", std::move(component));
  return compound;
}

/// The items of an NBT list have one type, so plain strings among compounds become compounds.
void unify_components(std::vector<NbtValue>& components) {
  if (std::ranges::all_of(components, [](const NbtValue& each) { return each.type == NbtType::string; })) return;
  for (NbtValue& component : components) component = as_text_compound(std::move(component));
}

/// The key under which a click event holds its value from 1.21.5 on.
std::string_view click_value_key(std::string_view action) {
  return paired_word(
             "open_url=url open_file=path run_command=command suggest_command=command change_page=page "
             "copy_to_clipboard=value",
             action, true)
      .value_or("");
}

NbtValue component_of_json(const TextJson& json, const Step& step);

void add_event_of_json(NbtValue& component, bool is_click, const TextJson& event, const Step& step) {
  const auto member = [&](const char* key) {
    return event.is_object() && event.contains(key) ? event[key] : TextJson();
  };
  const std::string action = component_of_json(member("action"), step).text;
  NbtValue value = component_of_json(member("contents").is_null() ? member("value") : member("contents"), step);
  const std::string_view hover_key = action == "show_text" ? "value" : "";
  const std::string_view key = is_click ? click_value_key(action) : hover_key;
  if (key.empty()) {
    step.lose();
    return;
  }
  if (key == "page") value = int_tag(BlockState{"", {{"page", value.text}}}.number("page", 1, 100));
  NbtValue& made = component.set(is_click ? "click_event" : "hover_event", NbtValue::compound());
  made.set("action", text_tag(action));
  made.set(key, std::move(value));
}

NbtValue components_of_json(const TextJson& array, const Step& step) {
  NbtValue list = NbtValue::of_list({});
  for (const TextJson& each : array) list.children.push_back(component_of_json(each, step));
  unify_components(list.children);
  return list;
}

/// In an array, the first component is the parent of the others.
NbtValue component_of_array(const TextJson& array, const Step& step) {
  if (array.empty()) return text_tag("");
  NbtValue parent = as_text_compound(component_of_json(array[0], step));
  std::vector<NbtValue> extra = parent.take("extra").children;
  for (std::size_t i = 1; i < array.size(); ++i) extra.push_back(component_of_json(array[i], step));
  unify_components(extra);
  if (!extra.empty()) parent.set("extra", NbtValue::of_list(std::move(extra)));
  return parent;
}

NbtValue component_of_json(const TextJson& json, const Step& step) {
  if (json.is_string()) return text_tag(to_modified_utf8(json.get_ref<const std::string&>()));
  if (json.is_array()) return component_of_array(json, step);
  if (!json.is_object()) return text_tag(json.is_null() ? "" : json.dump());
  NbtValue component = NbtValue::compound();
  for (const auto& [key, value] : json.items()) {
    if (key == "clickEvent" || key == "hoverEvent") {
      add_event_of_json(component, key == "clickEvent", value, step);
    } else if (matches(kTextFlags, key)) {
      component.set(key, byte_tag(value == true || value == "true" ? 1 : 0));
    } else if (key == "shadow_color" && value.is_number_integer()) {
      component.set(key, int_tag(value.get<std::int32_t>()));
    } else if (!value.is_array()) {
      component.set(to_modified_utf8(key), component_of_json(value, step));
    } else if (!value.empty()) {
      component.set(to_modified_utf8(key), components_of_json(value, step));
    }
  }
  const bool is_plain = component.children.size() == 1 && component["text"].type == NbtType::string;
  return is_plain ? text_tag(component["text"].text) : component;
}

TextJson json_of_component(const NbtValue& component, const Step& step);

void add_event_as_json(TextJson& json, const NbtValue& event, const Step& step) {
  const std::string& action = event["action"].text;
  const bool is_click = event.name == "click_event";
  const std::string_view hover_key = action == "show_text" ? "value" : "";
  const std::string_view key = is_click ? click_value_key(action) : hover_key;
  if (key.empty()) {
    step.lose();
    return;
  }
  const TextJson value =
      key == "page" ? TextJson(std::to_string(event[key].integer)) : json_of_component(event[key], step);
  json[is_click ? "clickEvent" : "hoverEvent"] = {{"action", action}, {"value", value}};
}

TextJson json_of_component(const NbtValue& component, const Step& step) {
  if (component.type == NbtType::string) return from_modified_utf8(component.text);
  if (component.type == NbtType::list) {
    TextJson array = TextJson::array();
    for (const NbtValue& each : component.children) array.push_back(json_of_component(each, step));
    return array;
  }
  if (component.type == NbtType::float32 || component.type == NbtType::float64) return component.real;
  if (component.type != NbtType::compound) return component.integer;
  // A list of mixed types wraps its items.
  if (component[""].exists()) return json_of_component(component[""], step);
  TextJson json = TextJson::object();
  for (const NbtValue& member : component.children) {
    if (matches("click_event hover_event", member.name)) {
      add_event_as_json(json, member, step);
    } else if (matches("sprite player object atlas", member.name)) {
      // Older versions have no pictures in text.
      if (matches("sprite player", member.name)) step.lose();
      json["text"] = "";
    } else {
      json[from_modified_utf8(member.name)] =
          matches(kTextFlags, member.name) ? TextJson(member.integer != 0) : json_of_component(member, step);
    }
  }
  return json;
}

void convert_text(NbtValue* text, const Step& step) {
  if (text == nullptr) return;
  std::string key = std::move(text->name);
  if (!step.is_upgrade()) {
    const TextJson json = json_of_component(*text, step);
    *text = json_tag(json.is_string() ? TextJson{{"text", json}} : json);
  } else if (text->type == NbtType::string) {
    const TextJson json = parse_text_json(text->text);
    if (!json.is_discarded()) *text = component_of_json(json, step);
  }
  text->name = std::move(key);
}

void convert_lines(NbtValue* lines, const Step& step) {
  if (lines == nullptr || lines->type != NbtType::list) return;
  for (NbtValue& line : lines->children) convert_text(&line, step);
  unify_components(lines->children);
}

void convert_all_text(NbtValue& nbt, const Step& step) {
  for (const char* path : {"CustomName", "LastOutput", "custom_name", "components>minecraft:custom_name",
                           "components>minecraft:item_name"})
    convert_text(find_at(nbt, path), step);
  for (const char* path : {"components>minecraft:lore", "front_text>messages", "front_text>filtered_messages",
                           "back_text>messages", "back_text>filtered_messages"})
    convert_lines(find_at(nbt, path), step);
  for (NbtValue& page : compounds_at(nbt, "components>minecraft:written_book_content>pages")) {
    for (const char* key : {"raw", "filtered"}) convert_text(page.find(key), step);
  }
  if (step.is("text_display")) convert_text(nbt.find("text"), step);
}

/// Lore was plain text until 1.14.
void convert_lore(NbtValue& item, const Step& step) {
  NbtValue* lore = find_at(item, "tag>display>Lore");
  if (lore == nullptr || lore->type != NbtType::list) return;
  for (NbtValue& line : lore->children) {
    if (step.is_upgrade()) {
      line = json_of_plain_text(line.text);
      continue;
    }
    const TextJson json = parse_text_json(line.text);
    const NbtValue component = json.is_discarded() ? line : component_of_json(json, step);
    std::string plain = as_text_compound(component)["text"].text;
    for (const NbtValue& part : component["extra"].children) plain += as_text_compound(part)["text"].text;
    if (component.type != NbtType::string) step.lose();
    line = text_tag(plain);
  }
}

constexpr int kTextInNbtVersion = 4290;

constexpr auto kTextChanges = std::to_array<Change>({
    {1803, Holder::item, "", convert_lore},
    {kTextInNbtVersion, Holder::item, "", convert_all_text},
    {kTextInNbtVersion, Holder::block_entity, "", convert_all_text},
    {kTextInNbtVersion, Holder::entity, "", convert_all_text},
});

}  // namespace

std::span<const Change> text_changes() { return kTextChanges; }

NbtValue json_of_plain_text(std::string_view text) { return json_tag({{"text", from_modified_utf8(text)}}); }

NbtValue json_of_lenient_text(std::string_view text) {
  const TextJson json = parse_text_json(text);
  if (json.is_object() || (json.is_array() && !json.empty() && !json[0].is_number())) return text_tag(text);
  if (json.is_string()) return json_tag({{"text", json}});
  return json_of_plain_text(json.is_null() ? "" : text);
}

bool is_blank_text(const NbtValue& json) {
  const TextJson parsed = parse_text_json(json.text);
  const bool is_empty_text = parsed.is_string() && parsed.get_ref<const std::string&>().empty();
  return json.text.empty() || is_empty_text || parsed == TextJson{{"text", ""}};
}

}  // namespace cairn::minecraft::layout
