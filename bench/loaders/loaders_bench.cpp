// Gives the same files to `cairn info` and to tinyobjloader or tinygltf, each in a process of its own. The libraries
// only parse, while Cairn also voxelizes.

// tinygltf is compiled here, with the JSON library that Cairn uses.
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_JSON
#include <nlohmann/json.hpp>
// The other headers must come after that library.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tiny_gltf.h>
#include <tiny_obj_loader.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "../harness.hpp"

namespace cairn::bench {
namespace {

constexpr rlim_t kMostBytes = rlim_t{4} << 30;
constexpr rlim_t kMostSeconds = 20;
constexpr int kOutOfMemory = 99;

void repeat(std::ostream& out, std::string_view text, int times) {
  for (int i = 0; i < times; ++i) out << text;
}

constexpr std::string_view kObjTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

void write_grid(std::ostream& out) {
  constexpr int kSide = 1025;
  for (int i = 0; i < kSide * kSide; ++i)
    out << fmt::format("v {} {:.6f} {}\n", i % kSide, 9 * std::sin(i * 0.37), i / kSide);
  for (int i = 1; i <= kSide * (kSide - 1); ++i) {
    if (i % kSide != 0) out << fmt::format("f {0} {1} {2}\nf {0} {2} {3}\n", i, i + 1, i + kSide + 1, i + kSide);
  }
}

/// One triangle at the start of `data_bytes` bytes, in a .glb. `more_buffers` and `more_members` add to its JSON.
void write_glb(std::ostream& out, std::uint32_t data_bytes, const std::string& more_buffers,
               const std::string& more_members) {
  std::string json = fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
    "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
    "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
    "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"byteLength": {}}}{}]{}}})",
                                 data_bytes, more_buffers, more_members);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [&](std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) out.put(static_cast<char>(value >> shift));
    return "";
  };
  out << "glTF" << word(2) << word(28 + json.size() + data_bytes) << word(json.size()) << "JSON" << json;
  out << word(data_bytes) << "BIN" << '\0';
  for (std::uint32_t i = 0; i < data_bytes / 4; ++i) word(i == 3 || i == 7 ? std::bit_cast<std::uint32_t>(1.0f) : 0);
}

struct Sample {
  const char* what;
  const char* name;
  void (*write)(std::ostream&);
};

constexpr auto kSamples = std::to_array<Sample>({
    {"A grid of 2,097,152 triangles", "grid.obj", write_grid},
    {"Tags whose counts lie", "tags.obj",
     [](std::ostream& out) {
       out << kObjTriangle;
       repeat(out, "t a 8192/8192/8192\n", 20'000);
     }},
    {"Tags, and many groups", "groups.obj",
     [](std::ostream& out) {
       out << kObjTriangle;
       repeat(out, "t crease 2/1/0 1 2 1\ng a\nf 1 2 3\n", 10'000);
     }},
    {"One triangle", "plain.glb", [](std::ostream& out) { write_glb(out, 36, "", ""); }},
    {"Many buffers that name one chunk", "buffers.glb",
     [](std::ostream& out) {
       std::string buffers;
       for (int i = 0; i < 10'000; ++i) buffers += R"(,{"byteLength":1048576})";
       write_glb(out, 1 << 20, buffers, "");
     }},
    {"Extras nested 100,000 deep", "deep.glb",
     [](std::ostream& out) {
       write_glb(out, 36, "", R"(, "extras": )" + std::string(100'000, '[') + std::string(100'000, ']'));
     }},
    {"A million empty materials", "materials.glb",
     [](std::ostream& out) {
       std::string materials = R"(, "materials": [{})";
       for (int i = 1; i < 1'000'000; ++i) materials += ",{}";
       write_glb(out, 36, "", materials + ']');
     }},
});

bool library_reads(const std::filesystem::path& path) {
  if (path.extension() == ".obj") return tinyobj::ObjReader().ParseFromFile(path);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  return tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, path);
}

/// Runs `work` in a child process, whose exit status it returns, and describes the outcome. Times are processor time.
std::string outcome_of(const std::function<int()>& work) {
  int status = 0;
  rusage usage{};
  const pid_t child = fork();
  if (child == 0) {
    const rlimit memory{kMostBytes, kMostBytes};
    setrlimit(RLIMIT_DATA, &memory);
    const rlimit seconds{kMostSeconds, kMostSeconds + 1};
    setrlimit(RLIMIT_CPU, &seconds);
    for (std::FILE* stream : {stdout, stderr}) std::ignore = std::freopen("/dev/null", "w", stream);
    try {
      _exit(work());
    } catch (const std::bad_alloc&) {
      _exit(kOutOfMemory);
    }
  }
  wait4(child, &status, 0, &usage);
  if (WIFSIGNALED(status)) return WTERMSIG(status) == SIGXCPU ? fmt::format("Over {} s", kMostSeconds) : "Crashes";
  if (WEXITSTATUS(status) == kOutOfMemory) return fmt::format("Over {} GiB", kMostBytes >> 30);
  if (WEXITSTATUS(status) != 0) return "Refuses it";
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return fmt::format("{:.2f} s, {} MiB", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss >> 10);
}

void compare_on(const char* what, const std::filesystem::path& path) {
  print_row({what, fmt::format("{}, {:.1f} MB", path.extension().string(), static_cast<double>(file_size(path)) / 1e6),
             outcome_of([&] { return library_reads(path) ? 0 : 1; }), outcome_of([&] {
               return execl(CAIRN_PROGRAM, "cairn", "info", path.c_str(), "--threads=1", "--resolution=16", nullptr);
             })});
}

void loaders() {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}", getpid());
  create_directories(folder);
  print_heading("Mesh loaders", {"File", "Size", "tinyobjloader or tinygltf", "`cairn info`"});
  for (const Sample& sample : kSamples) {
    {
      std::ofstream out(folder / sample.name, std::ios::binary);
      sample.write(out);
    }
    compare_on(sample.what, folder / sample.name);
  }
  const auto packed = folder / "packed.glb";
  outcome_of([&] {
    return execl(CAIRN_PROGRAM, "cairn", "convert", (folder / "tags.obj").c_str(), packed.c_str(), "--compress",
                 nullptr);
  });
  compare_on("What `convert --compress` writes", packed);
  remove_all(folder);
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  constexpr std::array kBenchmarks{cairn::bench::Benchmark{"loaders", cairn::bench::loaders}};
  return cairn::bench::run_benchmarks(kBenchmarks, {argv + 1, argv + argc});
}
