"""Compares Cairn's path tracer with Cycles, OSPRay and Open Image Denoise. docs/benchmarks.md has the method."""

import argparse
import hashlib
import json
import math
import os
import resource
import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scenes
from images import Reference, read_exr_layers, read_pfm
from job import BOUNCES, HEIGHT, SUN_DEGREES, WIDTH, Floats, linear
from scenes import Scene

HERE = Path(__file__).parent
SAMPLES = 32
REFERENCE_SAMPLES = 256
DENOISED_SAMPLES = 16


def run(*words: object) -> tuple[str, float]:
    """Runs a program, and returns what it printed and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{words[0]} failed:\n{done.stdout}{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def listed(vector: scenes.Vector) -> str:
    return ",".join(map(str, vector))


def write_pfm(image: Floats, path: Path) -> Path:
    path.write_bytes(f"PF\n{WIDTH} {HEIGHT}\n-1.0\n".encode() + image[::-1].astype("<f4").tobytes())
    return path


def print_table(title: str, columns: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in [columns, ["---"] * len(columns), *rows]:
        print(f"| {' | '.join(cells)} |", flush=True)


def print_target(what: str, value: float, target: float, *, at_least: bool) -> None:
    met = value >= target if at_least else value <= target
    print(
        f"\n{what}: {value:.2f} (target: at {'least' if at_least else 'most'} {target}; {'met' if met else 'MISSED'})"
    )


@dataclass
class Estimate:
    """What a renderer makes of `SAMPLES` samples."""

    image: Floats
    error: float
    seconds: float

    def cost(self) -> float:
        """Returns a number that is proportional to the time to reach any given error."""
        return self.error * self.seconds


class Bench:
    """Measures one scene. Its files go in a folder of its name."""

    def __init__(self, scene: Scene, options: argparse.Namespace) -> None:
        self.scene = scene
        self.options = options
        self.folder: Path = options.folder / scene.name
        self.folder.mkdir(exist_ok=True)

    def command(self, scene: Scene) -> list[str]:
        sun = [f"--sun={listed(scene.sun)}", f"--sun-size={SUN_DEGREES}"] if scene.sun else []
        view = [f"--eye={listed(scene.eye)}", f"--target={listed(scene.target)}", f"--fov={scene.fov}"]
        settings = f"--size={WIDTH}x{HEIGHT} --shading=path --bounces={BOUNCES} --tier=0 --backend=cpu --threads=1"
        return [
            str(self.options.cairn),
            "render",
            str(scene.file),
            *view,
            f"--sky={scene.sky}",
            *sun,
            *settings.split(),
        ]

    def draw(self, samples: int, *more: str, scene: Scene | None = None) -> tuple[Floats, float]:
        output = self.folder / "cairn.pfm"
        _, seconds = run(*self.command(scene or self.scene), f"--samples={samples}", *more, "-o", output)
        return read_pfm(output), seconds

    def draw_pair(self, samples: int, first_seed: int) -> tuple[Floats, Floats, float]:
        """Returns two raw images, and the CPU time of one sample for each pixel."""
        first, a = self.draw(samples, "--no-denoise", f"--seed={first_seed}")
        _, fixed = self.draw(1, "--no-denoise")
        second, b = self.draw(samples, "--no-denoise", f"--seed={first_seed + 1}")
        return first, second, ((a + b) / 2 - fixed) / (samples - 1)

    def sun_irradiance(self) -> list[float]:
        """Measures Cairn's sun by the light that it casts on a white voxel."""
        if self.scene.sun is None:
            return [0, 0, 0]
        white = self.folder / "white.npy"
        np.save(white, np.full((1, 1, 1, 4), 255, np.uint8))
        lit = Scene("white", white, (0.5, 2, 0.6), (0.5, 1, 0.5), 10, "000000", self.scene.sun)
        cosine = self.scene.sun[1] / math.hypot(*self.scene.sun)
        radiance = self.draw(1, "--no-denoise", scene=lit)[0].mean(axis=(0, 1), dtype=float)
        return [math.pi * value / cosine for value in radiance]

    def run_script(self, name: str, *files: Path) -> None:
        """Runs a peer from conda-forge, which needs a newer C++ library than Debian's."""
        prefix = self.options.peers
        run("env", f"LD_PRELOAD={prefix}/lib/libstdc++.so.6", sys.executable, HERE / name, prefix, *files)

    def run_peers(self) -> None:
        scene = self.scene
        run(self.options.cairn, "convert", scene.file, self.folder / "mesh.glb", "--lods=1", "--force")
        sky = linear(np.frombuffer(bytes.fromhex(scene.sky), np.uint8)).tolist()
        view = {"eye": scene.eye, "target": scene.target, "fov": scene.fov, "samples": SAMPLES}
        job = self.folder / "job.json"
        job.write_text(json.dumps({**view, "sky": sky, "sun": scene.sun, "irradiance": self.sun_irradiance()}))
        blender = ["blender", "--background", "--factory-startup", "--threads", 1, "--python-exit-code", 1]
        run(*blender, "--python", HERE / "cycles_peer.py", "--", job)
        self.run_script("ospray_peer.py", job)

    def best_of(self, peer: str, reference: Reference) -> Estimate:
        """Returns the most efficient of a peer's settings."""
        saved = [np.load(path) for path in sorted(self.folder.glob(f"{peer}*.npz"))]
        estimates = [
            Estimate((a + b) / 2, reference.error_of_pair(a, b), float(seconds))
            for a, b, seconds in ((each["first"], each["second"], each["seconds"]) for each in saved)
        ]
        best = min(estimates, key=Estimate.cost)
        write_pfm(best.image, self.folder / f"{peer}.pfm")
        return best

    def denoising(self, reference: Reference) -> list[str]:
        repeats = 8
        denoised, _ = self.draw(DENOISED_SAMPLES)

        def least_time(*more: str) -> float:
            """The denoiser's time is a small difference of two of these, so each is the least of several runs."""
            return min(self.draw(2, f"--frames={repeats}", *more)[1] for _ in range(3))

        with_denoiser, without = least_time(), least_time("--no-denoise")
        raw, output = self.folder / "raw.exr", self.folder / "oidn.npz"
        run(*self.command(self.scene), f"--samples={DENOISED_SAMPLES}", "--no-denoise", "-o", raw)
        self.run_script("oidn_peer.py", raw, output)
        peer = np.load(output)
        errors = [
            reference.error_of(read_exr_layers(raw)[0]),
            reference.error_of_pair(reference.first, reference.second),
            reference.error_of(denoised),
            reference.error_of(peer["image"]),
        ]
        times = [(with_denoiser - without) / repeats, float(peer["seconds"])]
        return [self.scene.name, *(f"{error:.3g}" for error in errors), *(f"{1000 * each:.0f}" for each in times)]


def compare(benches: list[Bench]) -> None:
    speeds, agreements, denoised = [], [], []
    leads: dict[str, list[float]] = {"cycles": [], "ospray": []}
    for bench in benches:
        name = bench.scene.name
        (bench.folder / "command").write_text(shlex.join(bench.command(bench.scene)) + "\n")
        if not bench.options.reuse_peers:
            bench.run_peers()
        first, second, seconds_per_sample = bench.draw_pair(REFERENCE_SAMPLES, 1)
        reference = Reference(first, second)
        write_pfm(reference.mean, bench.folder / "reference.pfm")
        a, b = (bench.draw(SAMPLES, "--no-denoise", f"--seed={seed}")[0] for seed in (3, 4))
        own = Estimate(a, reference.error_of_pair(a, b), SAMPLES * seconds_per_sample)
        peers = {peer: bench.best_of(peer, reference) for peer in leads}
        for peer, estimate in peers.items():
            leads[peer].append(estimate.cost() / own.cost())
        estimates = [own, *peers.values()]
        speeds.append(
            [
                name,
                " / ".join(f"{SAMPLES * WIDTH * HEIGHT / each.seconds / 1e6:.2f}" for each in estimates),
                " / ".join(f"{each.error:.3g}" for each in estimates),
                *(f"{each[-1]:.1f}" for each in leads.values()),
                hashlib.sha256(a.tobytes()).hexdigest()[:8],
            ]
        )
        agreements.append(
            [
                name if bench.scene.is_diffuse else f"{name} (not diffuse)",
                *(f"{reference.mean.mean() / each.image.mean():.4f}" for each in peers.values()),
                f"{100 * reference.difference_of_blocks(peers['cycles'].image):.2f}%",
            ]
        )
        denoised.append(bench.denoising(reference))

    columns = ["Million paths a second: Cairn / Cycles / OSPRay", "Relative MSE", "Times Cycles", "Times OSPRay"]
    print_table("Time to equal error, on one thread", ["Scene", *columns, "Hash"], speeds)
    print_target("Times Cycles, geometric mean", statistics.geometric_mean(leads["cycles"]), 8, at_least=True)
    print_target("Times Cycles, least", min(leads["cycles"]), 4, at_least=True)
    print_target("Times OSPRay, geometric mean", statistics.geometric_mean(leads["ospray"]), 2, at_least=True)
    print_table("Mean radiance", ["Scene", "Cairn / Cycles", "Cairn / OSPRay", "Blocks beside Cycles"], agreements)
    columns = [f"{DENOISED_SAMPLES} raw", f"{REFERENCE_SAMPLES} raw", f"{DENOISED_SAMPLES} denoised", "With OIDN"]
    print_table("Relative MSE of denoising", ["Scene", *columns, "Denoiser, ms", "OIDN, ms"], denoised)


def count_lamps(options: argparse.Namespace) -> None:
    rows, costs = [], []
    for count in (100, 10_000):
        bench = Bench(scenes.cave_scene(f"lamps{count}", scenes.cave_with_lamps(count), options.folder), options)
        image, _, seconds = bench.draw_pair(SAMPLES, 1)
        costs.append(1e9 * seconds / (WIDTH * HEIGHT))
        rows.append([f"{count:,}", f"{costs[-1]:.0f}", hashlib.sha256(image.tobytes()).hexdigest()[:8]])
    print_table("Lamps in the cave", ["Lamps", "Nanoseconds a path", "Hash"], rows)
    print_target("The cost of 100 times the lamps", costs[1] / costs[0], 2, at_least=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cairn", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="the prefix of OSPRay and Open Image Denoise")
    parser.add_argument("--folder", type=Path, required=True, help="where the scenes and the images go")
    parser.add_argument("--reuse-peers", action="store_true", help="take Cycles and OSPRay from the last run")
    parser.add_argument("names", nargs="*", help="some of harbor2, monu7, study, village, cave and lamps")
    options = parser.parse_args()
    options.folder = options.folder.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)
    corpus = Path(os.environ.get("CAIRN_SHARED", HERE / "../../../shared")).resolve() / "corpus"
    compared = scenes.compared_scenes(corpus, options.folder)
    if unknown := set(options.names) - {"lamps", *(scene.name for scene in compared)}:
        parser.error(f"there is no scene named {min(unknown)}")
    if benches := [Bench(scene, options) for scene in compared if scene.name in (options.names or [scene.name])]:
        compare(benches)
    if not options.names or "lamps" in options.names:
        count_lamps(options)


if __name__ == "__main__":
    main()
