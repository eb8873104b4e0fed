#pragma once

#include <map>
#include <string>

#include "cairn/render.hpp"
#include "kit/worker.hpp"

namespace cairn::editor {

/// Small pictures of blocks with their shapes and textures. Each is drawn in the background when it is first asked for.
class BlockIcons {
 public:
  explicit BlockIcons(std::function<void()> wake) : worker_(std::move(wake)) {}

  /// Returns null until the picture is ready, or if it cannot be made. It is `side` pixels square, with straight alpha.
  const Image* of(const Material& block, int side, const BlockModels& models);

  bool update() { return worker_.deliver(); }
  bool busy() const { return worker_.busy(); }

 private:
  BlockModels models_;
  std::map<std::pair<std::string, int>, Image> icons_;
  int queued_ = 0;
  Worker worker_;
};

}  // namespace cairn::editor
