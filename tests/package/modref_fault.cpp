// Exits with 1 if the compiler has the fault for which Cairn needs -fno-ipa-modref. Compile it with -O2.
//
// GCC's partial redundancy elimination takes two members of a union at the same offset for one value, and gives it the
// type of the first. By that type, the mod/ref analysis concludes that a call cannot change it, so a load of the other
// member is hoisted above a call that writes it. A `Result` is such a union: the call is the move of its error's
// message, and the stale pointer is freed twice. This program only ever reads the member that is active.

namespace {

struct Text {
  char* data;
};
struct Owner {
  int* count;
};
struct Either {
  union {
    Owner owner;
    Text text;
  };
  bool has_owner;
};

int* count_of(const Owner& owner) { return owner.count; }
char* data_of(const Text& text) { return text.data; }

[[gnu::noinline]] void move_out(Text& text) { text.data = nullptr; }
[[gnu::noipa]] void make_text(Either& either, char* data) { either = {.text = {data}, .has_owner = false}; }
[[gnu::noipa]] bool is_null(const void* pointer) { return pointer == nullptr; }

[[gnu::noipa]] bool is_moved_out(char* data, int*& count, bool skips, bool still_has_owner) {
  Either either;
  make_text(either, data);
  if (skips) {
    is_null(nullptr);
  } else if (either.has_owner) {
    count = count_of(either.owner);
  } else {
    move_out(either.text);
  }
  if (!still_has_owner) return is_null(data_of(either.text));
  return !is_null(count_of(either.owner));
}

}  // namespace

int main() {
  char letter = 0;
  int* count = nullptr;
  return is_moved_out(&letter, count, false, false) ? 0 : 1;
}
