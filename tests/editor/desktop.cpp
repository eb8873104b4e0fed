#include "editor/desktop.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

namespace cairn {
namespace {

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void require(bool done, const std::string& what) {
  if (!done) throw std::runtime_error(what);
}

/// Returns a process's processor time, in hundredths of a second.
long time_used_by(pid_t process) {
  std::ifstream fields(fmt::format("/proc/{}/stat", process));
  std::string skipped;
  for (int field = 1; field < 14; ++field) fields >> skipped;
  long own = 0;
  long system = 0;
  fields >> own >> system;
  return own + system;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  }
  return true;
}

pid_t Desktop::spawn(const std::string& command, const std::filesystem::path& output) const {
  std::ofstream(output).close();
  const std::string script = fmt::format(
      "exec >'{}' 2>&1; cd '{}'; unset XDG_CONFIG_HOME XDG_DATA_HOME WAYLAND_DISPLAY SDL_VIDEODRIVER; "
      "export HOME=\"$PWD\" XDG_RUNTIME_DIR='{}' DISPLAY=:{} W={} PATH=\"$(dirname '" CAIRN_PROGRAM "'):$PATH\"; {}",
      output.string(), folder_.path().string(), own_.path().string(), display_, window_, command);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  require(child > 0, "cannot start a process");
  return child;
}

std::string Desktop::shell(const std::string& command) const {
  const int status = status_of(spawn(command, own_ / "shell"));
  std::string output = own_.read("shell");
  require(status == 0, command + ": " + output);
  return output.erase(output.find_last_not_of('\n') + 1);
}

Desktop::Desktop(const TempDir& folder) : folder_(folder) {
  const std::string number = own_.write("display", "");
  servers_.push_back(
      spawn(fmt::format("exec Xvfb -displayfd 3 -nolisten tcp -noreset -dpi 96 -screen 0 {}x{}x24 -fbdir '{}' 3>'{}'",
                        kScreen.width, kScreen.height, own_.path().string(), number),
            own_ / "server"));
  require(eventually([&] { return file_contents(number).ends_with('\n'); }), "Xvfb: " + own_.read("server"));
  display_ = std::to_string(std::stoi(file_contents(number)));
  // With no frames round windows, and no use of its own for keys or clicks.
  const std::string plain = own_.write("openbox.xml", R"(<openbox_config xmlns="http://openbox.org/3.4/rc">
      <theme><keepBorder>no</keepBorder></theme><mouse/><keyboard/>
      <applications><application class="*"><decor>no</decor></application></applications></openbox_config>)");
  servers_.push_back(spawn(fmt::format("exec openbox --sm-disable --config-file '{}' --startup 'touch {}'", plain,
                                       (own_ / "ready").string()),
                           own_ / "manager"));
  require(eventually([&] { return exists(own_ / "ready"); }), "openbox: " + own_.read("manager"));
}

Desktop::~Desktop() {
  if (editor_ != 0) kill();
  for (; !servers_.empty(); servers_.pop_back()) {
    ::kill(servers_.back(), SIGTERM);
    status_of(servers_.back());
  }
}

void Desktop::start(const std::string& arguments) {
  start_command("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exec cairn view " + arguments);
}

void Desktop::drop(const std::filesystem::path& file) const {
  shell(fmt::format("timeout 60 '" CAIRN_DROP_PROGRAM "' $W '{}'", file.string()));
}

void Desktop::start_command(const std::string& command) {
  editor_ = spawn(command, own_ / "editor");
  const bool shown = eventually([&] {
    window_ = shell("xdotool getactivewindow 2>/dev/null || true");
    return !window_.empty() && shell("xdotool getwindowpid $W || true") == std::to_string(editor_);
  });
  require(shown, "the editor opened no window: " + own_.read("editor"));
  // It may still be putting itself in the middle.
  require(comes_to_rest(), "the editor never rests");
  input("windowmove $W 0 0");
  require(eventually([&] { return shell("xdotool getwindowgeometry $W").find(" 0,0 ") != std::string::npos; }),
          "no move");
}

void Desktop::kill() {
  ::kill(editor_, SIGKILL);
  status_of(std::exchange(editor_, 0));
}

std::pair<int, std::string> Desktop::finish() {
  int status = 0;
  require(eventually([&] { return waitpid(editor_, &status, WNOHANG) != 0; }), "the editor did not end");
  editor_ = 0;
  return {status, own_.read("editor")};
}

Image Desktop::window() const {
  Image image;
  std::istringstream(shell("eval $(xdotool getwindowgeometry --shell $W); echo $WIDTH $HEIGHT")) >> image.size.width >>
      image.size.height;
  // The server keeps its screen as an XWD file: a header of big-endian words, a table of colours, and the rows.
  const std::string screen = own_.read("Xvfb_screen0");
  std::array<std::uint32_t, 20> header{};
  std::memcpy(header.data(), screen.data(), sizeof header);
  for (int y = 0; y < image.size.height; ++y) {
    const auto* pixel = reinterpret_cast<const std::uint8_t*>(
        &screen.at(ntohl(header[0]) + 12 * ntohl(header[19]) + y * ntohl(header[12])));
    for (int x = 0; x < image.size.width; ++x, pixel += 4) image.pixels.push_back({pixel[2], pixel[1], pixel[0]});
  }
  return image;
}

bool Desktop::comes_to_rest() const {
  return eventually([&] {
    const long before = time_used_by(editor_);
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return time_used_by(editor_) - before <= 1;
  });
}

}  // namespace cairn
