#include <array>

#include "common/program.hpp"
#include "common/view_command.hpp"
#include "window/window.hpp"

namespace cairn::editor {
namespace {

class EditorCommand : public cli::ViewCommand {
 public:
  Result<cli::Report> run() override {
    // Any other problem with the input is shown in the window.
    if (std::error_code error; !input.empty() && !exists(input, error)) {
      return failure(ErrorCode::io, "{}: {}", input.string(),
                     error ? error.message() : "there is no such file or folder");
    }
    CAIRN_ASSIGN(const auto textures, packs.choice());
    WindowOptions options{.gpu = drawing != Drawing::cpu, .only_gpu = drawing == Drawing::gpu, .scale = scale};
    if (size) options.size = {size->x, size->y};
    CAIRN_ASSIGN(auto window,
                 Window::open({Folders::of_user(), std::filesystem::current_path(), open_options, textures}, options));
    window->editor().starts_at_stored_view = stored_view;
    window->editor().files.start(input);
    CAIRN_TRY(window->run());
    return cli::Report{.json = cli::Json::object({{"device", window->device()}})};
  }
};

std::unique_ptr<cli::Command> editor_command() { return std::make_unique<EditorCommand>(); }

}  // namespace
}  // namespace cairn::editor

int main(int argc, char** argv) {
  std::vector<const char*> words(argv, argv + argc);
  words.insert(words.begin() + 1, "view");
  return cairn::cli::run_program(words, std::array{cairn::editor::editor_command});
}
