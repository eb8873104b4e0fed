#pragma once

#include "kit/worker.hpp"
#include "work/places.hpp"

namespace cairn::editor {

class Editor;

/// Searches the world for blocks in the background, and goes to what it finds.
class Finder {
 public:
  explicit Finder(Editor& editor);
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;
  ~Finder() { clear(); }

  /// Ends any search that is running. It goes to the nearest place that it finds.
  void search(const std::string& text);
  void clear();

  void visit(std::size_t place);
  void visit_next();

  bool update() { return worker_.deliver(); }
  bool busy() const { return worker_.busy(); }
  double progress() const { return meter_ != nullptr ? meter_->fraction.load() : 0; }

  const std::optional<FoundPlaces>& found() const { return found_; }
  std::size_t visited() const { return visited_; }
  const std::string& problem() const { return problem_; }

 private:
  Editor& editor_;
  std::optional<FoundPlaces> found_;
  std::size_t visited_ = 0;
  std::string problem_;
  std::shared_ptr<Meter> meter_;
  Worker worker_;
};

}  // namespace cairn::editor
