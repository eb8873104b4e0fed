#pragma once

#include "work/workbench.hpp"

namespace cairn::editor {

/// A workbench on its own thread, as the window's thread sees it. No call waits for it, except the destructor.
class Document {
 public:
  using Watcher = std::function<void(const Status&)>;

  /// `deliver` hands `watcher` each status, in order.
  Document(Input input, const OpenOptions& options, std::function<void()> wake, Watcher watcher)
      : bench_(std::move(input), options, saving),
        status_(bench_.take_status()),
        watcher_(std::move(watcher)),
        worker_(std::move(wake)) {}

  const Status& status() const { return status_; }

  /// Has the workbench do `work`, and then save what that changed.
  void change(std::function<void(Workbench&)> work) {
    run(std::move(work));
    run(&Workbench::save);
  }

  /// For work that leaves nothing to save.
  void run(std::function<void(Workbench&)> work) {
    worker_.run(
        [this, work = std::move(work)]() -> Result<Status> {
          work(bench_);
          return bench_.take_status();
        },
        [this](Result<Status> status) {
          if (status) {
            status_ = std::move(*status);
          } else {
            status_.failure = status.error().message;
          }
          watcher_(status_);
        });
  }

  bool deliver() { return worker_.deliver(); }
  bool busy() const { return worker_.busy(); }

  Meter saving;  ///< Of a recovery world that is being made.

 private:
  Workbench bench_;
  Status status_;
  Watcher watcher_;
  Worker worker_;  // Last, so that it finishes first.
};

}  // namespace cairn::editor
