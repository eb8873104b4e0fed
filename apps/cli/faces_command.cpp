#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "cairn/blocks.hpp"
#include "common/command.hpp"
#include "common/text_file.hpp"
#include "platform/numbers.hpp"

namespace cairn::cli {
namespace {

/// The bits of a mask are in the game's order of sides.
constexpr std::array kMaskSides{Face::negative_y, Face::positive_y, Face::negative_z,
                                Face::positive_z, Face::negative_x, Face::positive_x};

class FacesCommand : public Command {
 public:
  Help help() const override {
    return {"faces",
            "Say which faces of a Minecraft block are drawn beside another",
            {"cairn faces --pairs pairs.tsv", "cairn faces --pairs - --blocks blocks-26.3.json"}};
  }

  void declare(Options& options) override {
    options
        .add("--pairs", pairs_, path_value(),
             "Lines of a state, its neighbour's state, and 0 or 1 for cutout leaves, with tabs between")
        .required = true;
    options.add("--blocks", options_.blocks, path_value(), "A JSON table of states, in place of the built-in rules");
    options.add_list("--bars", options_.bars, text_value("NAME"), "Add a block to the tag minecraft:bars");
  }

  Result<Report> run() override {
    const auto rules = FaceVisibility::create(options_);
    if (!rules) return rules.error();
    rules_ = *rules;
    const auto read = for_each_line(pairs_, [&](const Line& line) {
      Result<void> answered = answer(line.text);
      if (!answered) {
        answered.error().message =
            fmt::format("{}: line {}: {}", pairs_.string(), line.number, answered.error().message);
      }
      return answered;
    });
    if (!read) return read.error();
    return Report{Json::object({{"suppressed", suppressed_}, {"visible", visible_}}), std::move(text_)};
  }

 private:
  Result<BlockFaces> prepare(std::string_view state) const {
    std::uint32_t id = 0;
    if (state.find_first_not_of("-0123456789") == std::string_view::npos) {
      if (const NumberRead read = read_number(state, id); read.rest.empty() && read.error == std::errc()) {
        return rules_.prepare(id);
      }
      return usage_error(fmt::format("there is no state id {}", state));
    }
    if (options_.blocks.empty()) {
      CAIRN_TRY(block_material(state));
    }
    return rules_.prepare(state);
  }

  Result<BlockFaces> remembered(std::string_view state) {
    constexpr std::size_t kMostRemembered = 1 << 17;
    std::string key(state);
    if (const auto found = prepared_.find(key); found != prepared_.end()) return found->second;
    if (prepared_.size() == kMostRemembered) prepared_.clear();
    auto faces = prepare(state);
    if (faces) prepared_.emplace(std::move(key), *faces);
    return faces;
  }

  /// Any further columns are ignored.
  Result<void> answer(std::string_view line) {
    std::array<std::string_view, 3> fields;
    for (std::string_view& field : fields) {
      const std::size_t end = std::min(line.find('\t'), line.size());
      field = trimmed(line.substr(0, end));
      if (field.empty()) return usage_error("expected two states and a flag, with tabs between them");
      line.remove_prefix(std::min(end + 1, line.size()));
    }
    const auto flag = flag_.parse(fields[2]);
    if (!flag) return usage_error("the flag for cutout leaves must be 0, 1, false or true");
    const auto block = remembered(fields[0]);
    if (!block) return block.error();
    const auto neighbor = remembered(fields[1]);
    if (!neighbor) return neighbor.error();

    int suppressed = 0;
    int visible = 0;
    for (std::size_t bit = 0; bit < kMaskSides.size(); ++bit) {
      if (FaceVisibility::suppressed(*block, *neighbor, kMaskSides[bit], *flag % 2 == 1)) suppressed |= 1 << bit;
      if (FaceVisibility::visible(*block, *neighbor, kMaskSides[bit], *flag % 2 == 1)) visible |= 1 << bit;
    }
    if (json_only) {
      suppressed_.push_back(suppressed);
      visible_.push_back(visible);
    } else {
      text_ += fmt::format("{}\t{}\n", suppressed, visible);
    }
    return {};
  }

  std::filesystem::path pairs_;
  FaceOptions options_;
  FaceVisibility rules_;
  Value<std::size_t> flag_ = word_value({"0", "1", "false", "true"});
  std::unordered_map<std::string, BlockFaces> prepared_;
  std::vector<int> suppressed_;
  std::vector<int> visible_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Command> faces_command() { return std::make_unique<FacesCommand>(); }

}  // namespace cairn::cli
