#!/usr/bin/env bash
# package_test.sh BUILD FUNCTION runs one test of the examples or the package, in a new folder outside the checkout.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
cairn=$build/cairn
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$cairn" generate land.cairn --size 96

# field NAME COMMAND... prints a number from a command's JSON, whatever its status.
field() { { "$cairn" "${@:2}" --json || true; } | jq ".$1"; }

# expect_draws PROGRAM: it is a build of examples/draw.cpp.
expect_draws() {
  "$1" land.cairn drawn.png
  "$cairn" render land.cairn -o expected.png --size 1280x720 --samples 4 --backend cpu
  cmp drawn.png expected.png
}

example_draw() {
  expect_draws "$build/examples/example_draw"
  { "$build/examples/example_draw" gone.vox gone.png 2>&1 || true; } | grep 'gone.vox: cannot open it'
}

example_edit() {
  cp land.cairn before.cairn
  "$build/examples/example_edit" land.cairn after.cairn
  cmp land.cairn before.cairn
  (($(field removed diff land.cairn after.cairn) > 1000))
  (($(field added diff land.cairn after.cairn) > 50))
}

example_mesh() {
  "$cairn" convert land.cairn box.cairn --region 900,0,0,901,1,1
  "$cairn" edit box.cairn add --box 0,0,0,511,7,7 --color 336699
  # A bar of four quads a chunk, and two more for each run of chunks of one tier. The edit adds a cavity of six.
  diff <("$build/examples/example_mesh" box.cairn) - <<END
14 updates; 14 chunks with 120 triangles
5 updates; 13 chunks with 112 triangles
11 updates; 10 chunks with 92 triangles
1 updates; 10 chunks with 104 triangles
END
}

example_generator() {
  "$build/examples/example_generator" ripples.cairn
  "$cairn" verify ripples.cairn
  "$cairn" get ripples.cairn --at 0,36,0 --at 0,37,0 --at 44,20,0 --json |
    jq --exit-status '[.voxels[].color] == [[214, 186, 130], null, [30, 110, 160]]'
}

example_lod_groups() {
  [[ $("$build/examples/example_lod_groups" far.png | sed 's/.*level //' | xargs) == '0 1 2' ]]
  file far.png | grep '640 x 360'
}

example_shoot() {
  [[ $("$build/examples/example_shoot" | sed 's/\[.*\]//' | xargs) == 'minecraft:oak_slab at 4 crate at 10 miss' ]]
}

example_game() {
  local round
  # The second round goes on from the saved world, with a mirror that starts anew.
  for round in 1 2; do
    "$build/examples/example_game" wilds.cairn 2>"game$round.log" | "$build/examples/example_game" --mirror 2>mirror.log
    [[ $(sed -n 's/The game ends with hash //p' "game$round.log") == "$(sed -n 's/The mirror ends with hash //p' mirror.log)" ]]
    grep 'ends with hash [0-9]' mirror.log
  done
  grep -E 'walked [0-9]{2,} voxels' game1.log
  grep 'placed a lamp, and broke it' game1.log
  grep -E 'A piece of [0-9]{4} voxels broke off' game1.log
  grep -E 'A piece landed at [0-9]{2} voxels a second' game1.log
  if cmp --silent fall_0.png fall_1.png; then return 1; fi
  "$cairn" verify wilds.cairn
}

readme() {
  # shellcheck disable=SC2016 # The backquotes are Markdown's.
  sed -n '/^```cpp/,/^```$/{//!p}' "$source/README.md" >example.cpp
  grep cairn::open example.cpp
  local glm
  for glm in -UGLM_FORCE_INTRINSICS -DGLM_FORCE_INTRINSICS; do
    c++ -std=c++20 -Wall -Wextra -Werror "$glm" -I "$source/include" -include cairn/gpu.hpp -fsyntax-only example.cpp
  done
}

# build_consumer CMAKE_OPTION... builds a user's project, unoptimised, in consumer/build.
build_consumer() {
  cp -r "$source/tests/package/consumer" .
  cp "$source/examples/draw.cpp" consumer
  cmake -S consumer -B consumer/build -G Ninja "$@"
  cmake --build consumer/build --parallel "$(nproc)"
}

# expect_main_job PREFIX: its program converts, edits and draws.
expect_main_job() {
  "$1/bin/cairn" convert land.cairn land.vox
  "$1/bin/cairn" convert land.vox copy.cairn
  "$1/bin/cairn" edit copy.cairn add --sphere 0,200,0,1 --color ff0000 --json | jq --exit-status '.changed == 7'
  "$1/bin/cairn" render copy.cairn -o installed.png --size 160x90 --backend gpu
  "$cairn" render copy.cairn -o built.png --size 160x90 --backend gpu
  cmp installed.png built.png
}

installed() {
  cmake --install "$build" --prefix "$work/first" >/dev/null
  local prefix="$work/möved here"
  mv first "$prefix"
  [[ -z $(grep -rlF -e "$source" -e "$work" "$prefix"/lib*/cmake "$prefix/include" || true) ]]
  expect_main_job "$prefix"
  build_consumer "-DCMAKE_PREFIX_PATH=$prefix"
  expect_draws consumer/build/draw
  consumer/build/host consumer/build/libplug_in.so copy.cairn plugged.png
  cmp plugged.png built.png
  nm --dynamic --defined-only --demangle consumer/build/libplug_in.so >exported
  grep draw_on_gpu exported
  [[ -z $(grep -E '^[0-9a-f]+ T cairn::' exported || true) ]]

  # pkg-config does not quote, so it gets a path without a space.
  ln -s "$prefix" plain
  local flags pc=("$work"/plain/lib*/pkgconfig)
  read -ra flags < <(PKG_CONFIG_PATH=${pc[0]} pkg-config --cflags --libs cairn-gpu)
  c++ -std=c++20 consumer/draw.cpp -o draw "${flags[@]}"
  expect_draws ./draw

  # An installation without the GPU's part says so.
  rm "$prefix"/lib*/cmake/cairn/cairn-gpu-targets*
  { cmake consumer/build 2>&1 || true; } | grep "has no component 'gpu'"
}

# completions WORD... prints what Bash offers for the last word.
completions() {
  local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY=()
  trap - ERR
  _cairn "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

debian() {
  cpack --config "$build/CPackConfig.cmake" -B "$work" -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd
  dpkg-deb --extract cairn_*.deb root
  local usr=$work/root/usr
  expect_main_job "$usr"
  cmake -S "$usr/share/doc/cairn/examples" -B examples -G Ninja "-DCMAKE_PREFIX_PATH=$usr"
  cmake --build examples --target example_draw
  expect_draws examples/example_draw
  "$usr/bin/cairn-dask" --help | grep -e --scheduler

  # Each dependency is a real package, and each library that the programs or a user's program link comes from one.
  local depends library owner programs=("$usr/bin/cairn")
  [[ ! -e $build/cairn-editor ]] || programs+=("$usr/bin/cairn-editor")
  depends=$(dpkg-deb --field cairn_*.deb Depends)
  echo 'Source: cairn' >control
  dpkg-checkbuilddeps -I -d "$depends" control
  {
    for library in $(readelf --dynamic "${programs[@]}" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
      echo "*/$(dpkg-architecture --query DEB_HOST_MULTIARCH)/$library"
    done
    ninja -C examples -t commands example_draw | grep -o ' /usr/lib/[^ ]*\.\(so\|a\)' | tr -d ' '
  } | sort -u | xargs dpkg-query --search | cut -d: -f1 | sort -u >owners
  (($(wc -l <owners) > 20))
  while read -r owner; do grep -qE "(^|, )${owner//+/\\+}( |,|$)" <<<"$depends"; done <owners

  man --warnings --local-file "$usr/share/man/man1/cairn.1.gz" >manual 2>warnings
  [[ ! -s warnings ]]
  grep 'cairn merge \[OPTIONS\] OUTPUT PART' manual
  grep -A1 -e '--lod-rule silhouette|majority' manual | grep 'How coarser tiers are made'

  # shellcheck source=packaging/completion.bash
  source "$usr/share/bash-completion/completions/cairn"
  [[ $(completions "$usr/bin/cairn" con) == convert ]]
  [[ $(completions "$usr/bin/cairn" render a.vox --sha) == '--shading --shard' ]]
  [[ $(completions "$usr/bin/cairn" render a.vox --backend '') == 'auto cpu gpu raster' ]]
  [[ $(completions "$usr/bin/cairn" edit a.cairn re) == 'remove replace' ]]
  [[ $(completions "$usr/bin/cairn" render a.vox -o '') == '' ]]

  if [[ -e $build/cairn-editor ]]; then
    desktop-file-validate "$usr/share/applications/cairn.desktop"
    [[ -e $usr/share/icons/hicolor/scalable/apps/cairn.svg ]]
    "$usr/bin/cairn-editor" --help
  fi
  if [[ -e $build/viewer ]]; then
    "$usr/bin/cairn" publish land.cairn site
    cmp site/cairn.wasm "$build/viewer/cairn.wasm"
  fi
}

fetched() {
  # A repository of the tree as it stands, committed or not.
  git init --quiet --bare --initial-branch=main cairn.git
  local git=(git -C "$source" "--git-dir=$work/cairn.git" --work-tree=. -c user.name=test -c user.email=)
  "${git[@]}" add CMakeLists.txt apps cmake examples include packaging src tests
  "${git[@]}" commit --quiet --message Cairn
  build_consumer "-DCAIRN_URL=file://$work/cairn.git" \
    "-DCMAKE_CXX_COMPILER_LAUNCHER=$source/tests/package/reuse_object;$build"
  expect_draws consumer/build/draw

  [[ $(find consumer/build -name CMakeFiles -prune -o -name cairn-src -prune -o -type f -executable -print) == consumer/build/draw ]]
  [[ -z $(grep -E '^(CAIRN_GLSLANG|CAIRN_VOLK_DIR|Vulkan_|CLI11_DIR|GTest_DIR|SDL2_DIR)' consumer/build/CMakeCache.txt || true) ]]
  cmake --install consumer/build --prefix "$work/prefix"
  [[ ! -e prefix ]]
}

"$2"
