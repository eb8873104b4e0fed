#include "editor/rig.hpp"

#include <sstream>

namespace cairn::editor {

Snapshot meadow() {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {95, 9, 95}}, kGrass}));
  must(world.apply(Add{Box{{30, 10, 20}, {65, 39, 59}}, kRock}));
  return world.snapshot();
}

std::string block_at(const Snapshot& world, Vec3i cell) {
  const Material* material = must(world.view().material(cell));
  return material != nullptr ? material->block.substr(material->block.find(':') + 1) : "air";
}

void Rig::restart(const cli::TextureChoice& textures) {
  editor_.reset();
  editor_ =
      std::make_unique<Editor>(editor::Setup{.folders = {folder.path(), folder / "config", folder / "data"},
                                             .screenshots = folder.path(),
                                             .textures = textures,
                                             .set_clipboard = [this](const std::string& text) { clipboard = text; }});
  editor_->viewport.navigator.size = {640, 400};
}

void Rig::settle() {
  for (editor_->update(now_); editor_->busy() && !editor_->files.question; editor_->update(now_)) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void Rig::wait(double seconds) {
  now_ += seconds;
  settle();
}

Path Rig::open(const std::string& name, const Snapshot& world) {
  must(save(world, folder / name));
  editor_->files.open(folder / name);
  settle();
  look_down();
  return canonical(folder / name);
}

void Rig::open_input(const Path& path) {
  editor_->files.open(path);
  settle();
}

void Rig::start_model() { type("Alt+N"); }

void Rig::look(Vec3d eye, Vec3d target) { editor_->viewport.navigator.set({.eye = eye, .target = target}); }

void Rig::hover(Vec3d position) {
  const Navigator& navigator = editor_->viewport.navigator;
  editor_->controls.point(navigator.to_pixels(navigator.in_view(position)));
  settle();
}

void Rig::drag(std::initializer_list<Vec3d> way, Button button) {
  hover(*way.begin());
  editor_->controls.press(button);
  for (const Vec3d position : way) hover(position);
  editor_->controls.release(button);
  settle();
}

void Rig::type(const std::string& keys) {
  std::istringstream words(keys);
  for (std::string word; words >> word;) {
    const Chord chord = must(Chord::parse(word));
    editor_->controls.set_modifiers(chord.modifiers);
    for (const bool down : {true, false}) editor_->controls.key(chord.key, down);
    editor_->controls.set_modifiers({});
  }
  settle();
}

void Rig::choose(const Path& path) {
  std::exchange(editor_->files.request, std::nullopt).value_or(PathRequest{}).take(path);
  settle();
}

bool Rig::solid(Vec3i cell) const { return must(editor_->status().world.view().solid(cell)); }

std::string Rig::notices() const {
  std::string all;
  for (const Notices::Notice& notice : editor_->notices.all()) all += notice.text + '\n';
  return all;
}

}  // namespace cairn::editor
