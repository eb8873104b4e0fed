// The files that are not worlds: pictures, palettes, skies and resource packs.

#include <fmt/chrono.h>

#include "cairn/image_files.hpp"
#include "cairn/palette.hpp"
#include "common/text.hpp"
#include "core/editor.hpp"
#include "core/render_command.hpp"

namespace cairn::editor {

void Files::render(const Picture& picture) {
  const auto scene = std::make_shared<const Scene>(editor_.viewport.shown_scene());
  run(
      "Rendering " + picture.path.filename().string(),
      [=, make = editor_.setup.make_renderer, progress = meter.callback()] {
        return write_picture(scene->copy(), picture, make(), progress);
      },
      [this, picture](const Result<void>&) {
        const std::vector<Path> files = files_of(picture).value();
        const std::string last = files.size() > 1 ? " to " + files.back().filename().string() : "";
        editor_.notices.remark("Saved " + files.front().string() + last);
      });
}

void Files::screenshot() {
  const std::string stem = fmt::format("{} {:%Y-%m-%d %H-%M-%S}", editor_.status().input.stem().string(),
                                       fmt::localtime(std::time(nullptr)));
  when_settled([this, stem, options = editor_.viewport.options()] {
    render({options, unused_path(editor_.setup.screenshots, stem, ".png")});
  });
}

void Files::ask_to_render(bool is_turntable) {
  const Path folder = last_picture_.empty() ? beside_input("") : last_picture_.parent_path();
  const Path proposed = unused_path(folder, editor_.status().input.stem().string(), is_turntable ? ".mp4" : ".png");
  const auto take = [this, is_turntable, proposed](const Path& typed) {
    Picture picture = picture_of_view(editor_, is_turntable);
    picture.path = with_extension(typed, proposed);
    const Result<std::vector<Path>> files = files_of(picture);
    if (!files) {
      editor_.notices.error(files.error().message);
      return;
    }
    last_picture_ = picture.path;
    std::error_code error;
    const auto taken = std::ranges::find_if(*files, [&](const Path& file) { return exists(file, error); });
    write_to(taken != files->end() ? *taken : files->front(), [this, picture](bool /*replace*/) { render(picture); });
  };
  request = {is_turntable ? "Render a turntable" : "Render a picture", "Render",
             is_turntable ? "A .mp4 or a .gif, through ffmpeg; or numbered frames as .png, .jpg or .exr"
                          : "A .png, a .jpg, or linear light as .exr",
             proposed, take};
}

void Files::ask_to_load_palette() {
  const auto take = [this](const Path& path) {
    when_settled([this, path] {
      run(
          "Reading " + path.filename().string(), [path] { return read_palette(path); },
          [this, path](Result<std::vector<Material>> entries) {
            editor_.notices.remark(fmt::format("{} has {} entries", path.filename().string(), entries->size()));
            editor_.session.palette = std::move(*entries);
            editor_.shown.side = Shown::Side::palette;
            last_palette_ = path;
          });
    });
  };
  request = {"Load a palette", "Load", "A .vox with its materials, or a .png, .gpl, .pal or .hex",
             last_palette_.empty() ? beside_input("") : last_palette_.parent_path() / "", take};
}

void Files::ask_to_save_palette() {
  const Path proposed =
      unused_path(last_palette_.empty() ? beside_input("") : last_palette_.parent_path(), "palette", ".vox");
  const auto take = [this, proposed](const Path& typed) {
    const Path path = with_extension(typed, proposed);
    write_to(path, [this, path](bool /*replace*/) {
      run(
          "Saving " + path.filename().string(),
          [path, entries = editor_.palette()] { return write_palette(entries, path); },
          [this, path](const Result<Losses>& lost) {
            editor_.notices.remark("Saved " + path.string() +
                                   (lost->empty() ? "" : ". Lost: " + cli::counts_text(*lost)));
            last_palette_ = path;
          });
    });
  };
  request = {"Save the palette", "Save",
             "A .vox keeps glow, glass and metal. A .png, .gpl or .hex has only the colours", proposed, take};
}

void Files::ask_for_sky() {
  const auto take = [this](const Path& path) {
    when_settled([this, path] {
      run(
          "Reading " + path.filename().string(), [path] { return read_environment_map(path); },
          [this, path](Result<Raster<Radiance>> map) {
            Lighting& lighting = editor_.viewport.lighting;
            lighting.sky = Lighting::SkyChoice::image;
            lighting.sky_file = absolute(path);
            lighting.sky_map = std::make_shared<const Raster<Radiance>>(std::move(*map));
          });
    });
  };
  request = {"Choose a sky", "Choose", "A panorama as .hdr, .exr, .pfm, .png or .jpg", beside_input(""), take};
}

void Files::ask_for_pack() {
  const auto take = [this](const Path& path) {
    std::vector<Path> packs = editor_.reading.textures.packs;
    packs.push_back(path);
    use_packs(packs);
  };
  request = {"Add a resource pack", "Add", "A client jar or a zip; or a pack's folder, with a slash after it",
             editor_.setup.folders.home / "", take};
}

void Files::use_packs(const std::vector<Path>& packs) {
  using Chosen = std::pair<cli::TextureChoice, cli::BlockTextures>;
  when_settled([this, packs] {
    run(
        "Reading the packs",
        [packs, reading = editor_.reading, world = editor_.status().world,
         input = editor_.status().input]() -> Result<Chosen> {
          Reading own = reading;
          CAIRN_TRY(own.use_packs(packs));
          CAIRN_ASSIGN(cli::BlockTextures textures, own.textures.for_world(world, input, nullptr));
          return Chosen(own.textures, std::move(textures));
        },
        [this](const Result<Chosen>& chosen) { editor_.use_textures(chosen->first, chosen->second); });
  });
}

}  // namespace cairn::editor
