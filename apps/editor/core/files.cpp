#include "core/files.hpp"

#include "core/editor.hpp"

namespace cairn::editor {

Files::Files(Editor& editor) : editor_(editor), worker_(editor.setup.wake) {}

void Files::report(const Error& error, const Obstacle& in_the_way) {
  given_up_.reset();
  if (error.code == ErrorCode::cancelled) {
    editor_.notices.remark("Cancelled");
  } else if (error.code == ErrorCode::already_exists && in_the_way) {
    in_the_way(error.message);
  } else {
    editor_.notices.error(error.message);
  }
}

void Files::warn_of(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return;
  const std::size_t more = warnings.size() - 1;
  editor_.notices.warning(warnings.front() + (more > 0 ? fmt::format(" (and {} more warnings)", more) : ""));
}

bool Files::update() {
  bool changed = worker_.deliver();
  while (!waiting_.empty() && !worker_.busy() && !question && !editor_.is_editing()) {
    const std::function<void()> next = std::move(waiting_.front());
    waiting_.pop_front();
    next();
    changed = true;
  }
  return changed;
}

void Files::when_safe(const std::function<void()>& next) {
  editor_.controls.release_all();
  when_settled([this, next] {
    if (!editor_.status().unsaved || given_up_ == editor_.version()) {
      next();
      return;
    }
    const auto give_up = [this, next] {
      given_up_ = editor_.version();
      next();
    };
    question = {"Some edits are not saved",
                editor_.status().failure,
                {{"Save as...", [this] { ask_to_save_as(); }}, {"Lose the edits", give_up}, {"Go back"}}};
  });
}

void Files::answer(std::size_t number) {
  const std::optional<Question> asked = std::exchange(question, std::nullopt);
  if (asked && asked->answers.at(number).take) asked->answers[number].take();
}

void Files::quit() {
  waiting_.clear();
  question.reset();
  const auto leave = [this] {
    meter.cancelled = true;
    when_safe([this] { quitting = true; });
  };
  if (!meter.running || editor_.status().input.empty()) {
    leave();
    return;
  }
  question = {job + " has not finished", "Quitting stops it.", {{"Stop and quit", leave}, {"Go back"}}};
}

void Files::write_to(const Path& path, const std::function<void(bool replace)>& write) {
  const Status& status = editor_.status();
  std::error_code error;
  if (!exists(path, error)) {
    when_settled([=] { write(false); });
    return;
  }
  for (const Path& own : {status.input, status.world_path, status.world_file}) {
    if (equivalent(path, own, error)) {
      editor_.notices.error(path.string() + ": the open file is never overwritten; choose another name");
      return;
    }
  }
  ask_to_replace(path.string() + " exists", [=] { write(true); });
}

void Files::ask_to_replace(const std::string& text, const std::function<void()>& replace) {
  question = {"Replace the file?",
              text + ".\nAny files that belong to it are replaced with it.",
              {{"Replace it", [=, this] { when_settled(replace); }}, {"Keep it"}}};
}

Path Files::beside_input(const std::string& name) const {
  const Path& input = editor_.status().input;
  const bool is_ours = input.empty() || input.native().starts_with(editor_.setup.folders.data.native());
  return (is_ours ? editor_.setup.screenshots : input.parent_path()) / name;
}

}  // namespace cairn::editor
