"""Denoises with Open Image Denoise 2, through its C interface: oidn_peer.py PREFIX RAW.exr OUT.npz"""

import ctypes
import sys
import time
from pathlib import Path

import numpy as np
from images import read_exr_layers
from job import HEIGHT, WIDTH

DEVICE_CPU, FORMAT_FLOAT3 = 1, 3


def main() -> None:
    prefix, raw, output = map(Path, sys.argv[1:])
    oidn = ctypes.CDLL(str(prefix / "lib/libOpenImageDenoise.so.2"))
    oidn.oidnNewDevice.restype = oidn.oidnNewFilter.restype = ctypes.c_void_p
    device = ctypes.c_void_p(oidn.oidnNewDevice(DEVICE_CPU))
    oidn.oidnSetDeviceInt(device, b"numThreads", 1)
    oidn.oidnCommitDevice(device)
    denoiser = ctypes.c_void_p(oidn.oidnNewFilter(device, b"RT"))
    images = [np.ascontiguousarray(layer) for layer in read_exr_layers(raw)]
    images.append(np.empty_like(images[0]))
    for name, image in zip((b"color", b"albedo", b"normal", b"output"), images, strict=True):
        layout = map(ctypes.c_size_t, (WIDTH, HEIGHT, 0, 0, 0))
        oidn.oidnSetSharedFilterImage(denoiser, name, ctypes.c_void_p(image.ctypes.data), FORMAT_FLOAT3, *layout)
    oidn.oidnSetFilterBool(denoiser, b"hdr", 1)
    oidn.oidnCommitFilter(denoiser)
    oidn.oidnExecuteFilter(denoiser)
    start = time.process_time()
    oidn.oidnExecuteFilter(denoiser)
    seconds = time.process_time() - start
    message = ctypes.c_char_p()
    if oidn.oidnGetDeviceError(device, ctypes.byref(message)) != 0:
        sys.exit(f"Open Image Denoise failed: {message.value!r}")
    np.savez(output, image=images[-1], seconds=seconds)


main()
