#pragma once

#include "work/workbench.hpp"

namespace cairn::editor {

/// The window thread's proxy for a workbench that runs on its own thread. No call waits for it, except the destructor.
class Document {
 public:
  using Watcher = std::function<void(const Status&)>;

  /// `deliver` passes each status to `watcher`, in order.
  Document(Input input, std::function<void()> wake, Watcher watcher)
      : bench_(std::move(input), saving),
        status_(bench_.take_status()),
        watcher_(std::move(watcher)),
        worker_(std::move(wake)) {}

  const Status& status() const { return status_; }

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

  Meter saving;  ///< The progress of making a recovery world.

 private:
  Workbench bench_;
  Status status_;
  Watcher watcher_;
  Worker worker_;  // Declared last, so that it finishes first.
};

}  // namespace cairn::editor
