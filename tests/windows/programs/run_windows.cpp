#include <stdexcept>

#include "platform/descriptor.hpp"
#include "platform/windows/win32.hpp"
#include "support/program.hpp"

namespace cairn {

// Nothing here enforces the limits.
Outcome run_program(const std::filesystem::path& program, const TempDir& folder,
                    const std::vector<std::string>& arguments, const ProgramLimits& /*limits*/) {
  const TempDir streams;
  DWORD status = 0;
  {
    const Descriptor out = Descriptor::open(streams / "out", Descriptor::Access::create);
    const Descriptor err = Descriptor::open(streams / "err", Descriptor::Access::create);
    const std::filesystem::path earlier = std::filesystem::current_path();
    current_path(folder.path());
    const win32::Job job =
        win32::start_job(program, arguments, {nullptr, win32::as_handle(out.get()), win32::as_handle(err.get())}, 0);
    current_path(earlier);
    if (job.process == nullptr) throw std::runtime_error("cannot run " + program.string());
    status = win32::exit_status_of(job.process.get());
  }
  return {static_cast<int>(status), streams.read("out"), streams.read("err")};
}

}  // namespace cairn
