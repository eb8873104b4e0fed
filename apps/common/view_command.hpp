#pragma once

#include <optional>

#include "cairn/io.hpp"
#include "common/command.hpp"
#include "common/pack_options.hpp"

namespace cairn::cli {

/// `cairn view`. Running it passes the command line on to the editor's program, whose command derives from this one.
class ViewCommand : public Command {
 public:
  enum class Drawing : std::uint8_t { automatic, cpu, gpu };

  Help help() const override;
  void declare(Options& options) override;
  Result<Report> run() override;

 protected:
  std::filesystem::path input;
  OpenOptions open_options;
  PackOptions packs;
  Drawing drawing = Drawing::automatic;
  std::optional<glm::ivec2> size;
  std::optional<double> scale;
  bool stored_view = false;
};

}  // namespace cairn::cli
