#include "core/finder.hpp"

#include "core/editor.hpp"
#include "core/views.hpp"

namespace cairn::editor {

Finder::Finder(Editor& editor) : editor_(editor), worker_(editor.setup.wake) {}

void Finder::clear() {
  if (meter_ != nullptr) meter_->cancelled = true;
  found_.reset();
  problem_.clear();
}

void Finder::search(const std::string& text) {
  clear();
  meter_ = std::make_shared<Meter>();
  worker_.run([text, meter = meter_, world = editor_.status().world,
               eye = editor_.viewport.navigator.eye()] { return find_places(world, text, eye, meter->callback()); },
              [this, meter = meter_](Result<FoundPlaces> result) {
                if (meter->cancelled) return;
                if (!result) {
                  problem_ = result.error().message;
                  return;
                }
                found_ = std::move(*result);
                visit(0);
              });
}

void Finder::visit(std::size_t place) {
  if (!found_ || found_->places.empty()) return;
  visited_ = place % found_->places.size();
  go_to(editor_, found_->places[visited_].cell);
}

void Finder::visit_next() { found_ ? visit(visited_ + 1) : editor_.notices.remark("Search for a block first"); }

}  // namespace cairn::editor
