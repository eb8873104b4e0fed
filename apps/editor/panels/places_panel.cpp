// Going to coordinates, to the spawn, to another dimension, or to what a search finds.

#include "common/text.hpp"
#include "core/views.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"

namespace cairn::editor {
namespace {

constexpr ImU32 kProblemText = IM_COL32(255, 140, 130, 255);

void draw_dimensions(Editor& editor) {
  if (editor.dimensions.size() < 2) return;
  const std::string current = editor.status().world.source().minecraft.dimension;
  field_label("Dimension", px(kSideWidth));
  if (!ImGui::BeginCombo("##dimension", current.c_str())) return;
  for (const std::string& name : editor.dimensions) {
    ImGui::PushID(name.c_str());
    if (list_row(name, name == current) && name != current) editor.files.switch_dimension(name);
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void draw_found_places(Editor& editor, const FoundPlaces& found) {
  constexpr std::size_t kRowsShown = 7;
  if (found.places.empty()) {
    text(fmt::format("This world has no {}", found.pattern), kFaintText, px(kSideWidth));
    return;
  }
  footnote(fmt::format("{}: {} found. The nearest places:", found.pattern, cli::count_text(found.count)),
           px(kSideWidth));
  const auto rows = static_cast<float>(std::min(found.places.size(), kRowsShown));
  ImGui::BeginChild("places", {px(kSideWidth), rows * ImGui::GetTextLineHeightWithSpacing() + px(2)});
  ImGui::SetCursorPosY(px(4));
  for (std::size_t number = 0; number < found.places.size(); ++number) {
    const Place& place = found.places[number];
    ImGui::PushID(static_cast<int>(number));
    const std::string name = fmt::format("  {}  {}  {}", place.cell.x, place.cell.y, place.cell.z);
    if (list_row(name, number == editor.finder.visited())) editor.finder.visit(number);
    ImGui::PopID();
    const std::string note =
        (place.count > 1 ? fmt::format("\u00d7{},  ", place.count) : "") + fmt::format("{:.0f} away", place.distance);
    small_text({ImGui::GetItemRectMax().x - px(10), ImGui::GetItemRectMin().y + px(5)}, 1, kText, note);
  }
  ImGui::EndChild();
}

}  // namespace

void PlacesPanel::draw_search(Editor& editor) {
  section("Find blocks");
  ImGui::SetNextItemWidth(px(kSideWidth));
  bool searches = text_field(editor, Shown::Field::search, "A block, a pattern like *_ore, or village", search_);
  constexpr std::array kCommon{"village", "chest", "spawner", "diamond"};
  if (const auto pressed = choice_row({"Village", "Chest", "Spawner", "Diamond"}, -1, px(kSideWidth))) {
    search_ = kCommon.at(*pressed);
    searches = true;
  }
  Finder& finder = editor.finder;
  if (searches) finder.search(search_);
  if (finder.busy()) ImGui::ProgressBar(static_cast<float>(finder.progress()), {px(kSideWidth), 0}, "Searching");
  if (!finder.problem().empty()) text(finder.problem(), kProblemText, px(kSideWidth));
  if (const std::optional<FoundPlaces>& found = finder.found()) draw_found_places(editor, *found);
}

void PlacesPanel::draw(Editor& editor) {
  const Vec3i eye = cell_at(editor.viewport.navigator.eye());
  section(fmt::format("Coordinates. You are at {}  {}  {}", eye.x, eye.y, eye.z).c_str());
  ImGui::SetNextItemWidth(px(kSideWidth - 52));
  const bool entered = text_field(editor, Shown::Field::place, "X Y Z, or X Z", place_);
  ImGui::SameLine(0, px(4));
  if (ImGui::Button("Go", {px(48), 0}) || entered) {
    const Result<Vec3i> cell = parse_place(editor.status().world, place_);
    place_problem_ = cell ? "" : cell.error().message;
    if (cell) go_to(editor, *cell);
  }
  if (!place_problem_.empty()) text(place_problem_, kProblemText, px(kSideWidth));
  action_button(editor, "stored_view", px(kSideWidth));
  draw_dimensions(editor);
  draw_search(editor);
  section("On foot");
  action_button(editor, "walk", px(kSideWidth / 2 - 2));
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(px(kSideWidth / 2 - 2));
  ImGui::DragScalar("##height", ImGuiDataType_Double, &editor.session.walker_height, 0.1f, &kShortestWalker,
                    &kTallestWalker, "%.1f voxels tall", ImGuiSliderFlags_AlwaysClamp);
}

}  // namespace cairn::editor
