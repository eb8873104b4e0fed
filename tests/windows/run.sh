#!/usr/bin/env bash
# Makes the zip for Windows, and tests what is in it under Wine. scripts/test calls this.
#   --windows        the tests of this folder, those that are built for Windows, and a share of the command's
#   --windows-all    also every other test that runs the command, but for those in linux-only.txt
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages "${test_packages[@]}" "${wine_packages[@]}"
install_node_packages "$root/tests/tools"
build cairn_tests -DCAIRN_BUILD_TESTS=ON
"$root/scripts/package" --windows
"$root/scripts/windows" cairn_tests

work=$(mktemp -d)
trap 'wineserver --kill && wineserver --wait; rm -rf "$work"; [[ ! -v x_server ]] || kill "$x_server"' EXIT
unzip -q "$root"/build/cairn-*-windows-x64.zip -d "$work"
CAIRN_WINDOWS=$(echo "$work"/cairn-*)
export CAIRN_WINDOWS LC_ALL=C.UTF-8 WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset WAYLAND_DISPLAY DISPLAY
wineboot --init 2>/dev/null
wineserver --wait

status=0
native() { "$root/build/tests/cairn_tests" --gtest_brief --gtest_filter="$1" || status=1; }
native 'EditorUnderWine.*'

# Wine's own processes need a display for Vulkan. They are started once, and must not hold a test's pipes.
exec {number}< <(exec Xvfb -displayfd 1 -nolisten tcp -noreset 2>/dev/null)
x_server=$!
read -ru "$number" DISPLAY
export DISPLAY=:$DISPLAY
wineserver --persistent
wineboot >/dev/null 2>&1

native 'UnderWine.*'
wine "$root/build/windows/cairn/tests/windows/programs/cairn_tests.exe" --gtest_brief || status=1
share='Commands.*:EditCommand.*:Outputs.*:Publish.*:SameEverywhere.*:SaveWriting.*'
[[ $1 != --windows-all ]] || share='*'
left_out=$(grep -v '^#' "$root/tests/windows/linux-only.txt" | xargs | tr ' ' :)
CAIRN_PROGRAM=$root/tests/windows/cairn.sh native "$share-*UnderWine.*:$left_out"
exit "$status"
