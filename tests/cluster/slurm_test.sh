#!/usr/bin/env bash
# Runs the recipe of docs/clusters.md, in three shards, under a stand-in for sbatch that loses the first try at one.
set -euo pipefail
export CAIRN_PROGRAM=$1
page=$(dirname "$(realpath "$0")")/../../docs/clusters.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

block() { awk -v wanted="$1" '/^## With Slurm/ { on = 1 } on && /^```/ { n++; next } n == 2 * wanted - 1' "$page"; }
block 1 | sed 's/63/2/; s/64/3/' >import.sh
block 2 | sed 's/63/2/' >merge.sh
block 3 >submit.sh

mkdir bin server
ln -s "$CAIRN_PROGRAM" bin/cairn
cat >bin/sbatch <<'END'
#!/usr/bin/env bash
# As Slurm does, it never starts a job whose afterok dependency has failed.
export SLURM_CPUS_PER_TASK=1
case ${*: -1} in
  import.sh) for task in 0 2; do SLURM_ARRAY_TASK_ID=$task sh import.sh >&2; done && echo 17 ;;
  *) [[ $* == *afterok* ]] || sh "${*: -1}" ;;
esac
END
chmod +x bin/sbatch
PATH=$work/bin:$PATH

cairn generate land.cairn --size 384
mv land.cairn server/world
sh -e submit.sh
cairn diff server/world world.cairn
