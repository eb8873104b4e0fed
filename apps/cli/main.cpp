#include <array>

#include "common/program.hpp"

namespace cairn::cli {
namespace {

/// The help lists the commands in this order.
constexpr std::array kCommands{
    info_command,      //
    get_command,       //
    find_command,      //
    render_command,    //
    convert_command,   //
    generate_command,  //
    merge_command,     //
    edit_command,      //
    diff_command,      //
    undo_command,      //
    redo_command,      //
    verify_command,    //
    compact_command,   //
    publish_command,   //
    faces_command,     //
    view_command,      //
};

}  // namespace
}  // namespace cairn::cli

int main(int argc, char** argv) { return cairn::cli::run_program({argv, argv + argc}, cairn::cli::kCommands); }
