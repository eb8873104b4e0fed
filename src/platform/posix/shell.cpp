#include "platform/shell.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

namespace cairn {

void prepare_program() {}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

int duplicate_standard_input() { return ::dup(STDIN_FILENO); }

void print_error(const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }

std::vector<std::filesystem::path> expand_wildcards(const std::filesystem::path& argument) { return {argument}; }

std::string shell_word(const std::filesystem::path& path) {
  std::string text = path.string();
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("/._-:,").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return word + "'";
}

}  // namespace cairn
