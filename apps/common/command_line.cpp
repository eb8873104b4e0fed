// The only file that includes CLI11, which is slow to compile. It splits the command line and lays out the help.

#include "common/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace cairn::cli {
namespace {

constexpr int kMaxThreads = 1024;

/// Shows an option as its names and the form of its value, and nothing more.
class PlainFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_positional() || option->get_expected_min() == 0 ? "" : " " + option->get_type_name();
  }
};

/// A command and its CLI11 objects.
struct Verb {
  Command* command;
  CLI::App* app;
  Options options;
  std::vector<const CLI::Option*> given;  // One for each of `options`.
};

const CLI::Option* add_to(CLI::App& app, const Option& option) {
  if (option.value_name.empty()) return app.add_flag(option.names, option.help)->disable_flag_override();
  CLI::Option* added = app.add_option(option.names, CLI::callback_t{}, option.help)->type_name(option.value_name);
  added->required(option.required || (added->get_positional() && !option.may_be_absent));
  if (added->get_positional() && option.repeats) added->expected(1, -1)->allow_extra_args();
  return added->get_positional() ? added : added->take_all();
}

Verb add_verb(CLI::App& program, Command& command, Request& request) {
  const Help help = command.help();
  Verb verb{&command, program.add_subcommand(help.name, help.summary)->group("Commands")};
  verb.app->footer(fmt::format("Examples:\n  {}", fmt::join(help.examples, "\n  ")));
  command.declare(verb.options);
  verb.options.add("--threads", request.threads, int_value(0, kMaxThreads),
                   "Threads to use; 0, the default, is all cores");
  verb.options.add_flag("--json", request.json, "Print one JSON object, and nothing else");
  for (const Option& option : verb.options.all()) verb.given.push_back(add_to(*verb.app, option));
  return verb;
}

Result<void> take_values(const Verb& verb, Request& request) {
  for (std::size_t i = 0; i < verb.given.size(); ++i) {
    const Option& option = verb.options.all()[i];
    const CLI::Option& given = *verb.given[i];
    if (given.count() > 1 && !option.repeats && !option.value_name.empty()) {
      return usage_error(fmt::format("{} is given more than once", given.get_name()));
    }
    for (const std::string& text : given.results()) {
      if (given.get_positional() && request.subject.empty()) request.subject = text;
      if (const auto taken = option.take(text); !taken) {
        return usage_error(fmt::format("{} '{}': {}", given.get_name(), text, taken.error().message));
      }
    }
  }
  return {};
}

}  // namespace

Result<Request> parse_command_line(int argc, const char* const* argv,
                                   std::span<const std::unique_ptr<Command>> commands) {
  CLI::App program("Cairn opens, inspects, converts and draws voxel worlds.", "cairn");
  program.allow_windows_style_options(false);  // A path may start with a slash.
  program.formatter(std::make_shared<PlainFormatter>());
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.get_formatter()->label("Positionals", "Arguments");
  program.set_help_flag("-h,--help", "Print this help");
  program.set_version_flag("--version", "cairn " CAIRN_VERSION, "Print the version");
  program.require_subcommand(0, 1)->allow_extras();

  Request request;
  std::vector<Verb> verbs;
  std::string footer = "Examples:";
  for (const auto& command : commands) {
    verbs.push_back(add_verb(program, *command, request));
    footer += fmt::format("\n  {}", command->help().examples.front());
  }
  program.footer(footer + "\n\nFor a command's options, run: cairn COMMAND --help");

  const auto misuse = [&](std::string_view cause) {
    const auto chosen = program.get_subcommands();
    return usage_error(
        fmt::format("{}; see 'cairn {}--help'", cause, chosen.empty() ? "" : chosen[0]->get_name() + " "));
  };
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return Request{.text = fmt::format("{}\n", version.what())};
  } catch (const CLI::Success&) {
    return Request{.text = program.help()};
  } catch (const CLI::ParseError& error) {
    return misuse(error.what());
  }

  const auto verb = std::ranges::find_if(verbs, [](const Verb& each) { return each.app->parsed(); });
  std::vector<std::string> extras = program.remaining(true);
  std::erase(extras, "--");
  if (verb == verbs.end())
    return misuse(extras.empty() ? "a command is needed" : "'" + extras[0] + "' is not a command");
  if (!extras.empty()) return misuse(fmt::format("'{}' was not expected here", extras[0]));
  CAIRN_TRY(take_values(*verb, request));
  request.command = verb->command;
  request.command->json_only = request.json;
  return request;
}

}  // namespace cairn::cli
