"""traffic.py PICTURE: the bytes that each kernel moves for one frame, by Nsight Compute.

Caches are emptied before each launch. A kernel is charged what it reads from device memory and
all that it writes, which is about what a GPU with a small cache would move.
"""

import csv
import re
import shlex
import subprocess
import sys
from collections import Counter

ORIN_MEGABYTES_A_MILLISECOND = 205
BYTES = {"dram__bytes_read.sum": 1, "lts__t_sectors_srcunit_tex_op_write.sum": 32}
UHD = "GRAY16_LE,width=3840,height=2160"
SCAN = "GRAY16_LE,width=2048,height=2048"
CASES = [
    (UHD, "scintmorph size=3"),
    (UHD, "scintmorph size=15"),
    (UHD, "scintmorph shape=ellipse size=31"),
    (UHD, "scintroi"),
    (UHD, "scintdartmask"),
    (UHD, "scintdartsmooth"),
    (UHD, "scintconvert ! video/x-raw,format=GRAY8"),
    (UHD, "scintthreshold"),
    (UHD, "scintpeaks"),
    ("GRAY8,width=3840,height=2160", "scintthreshold method=otsu ! scintgeodesic ! scintblobs"),
    ("GRAY8,width=1920,height=1080", "scintextrema upscale=none descriptors=true"),
    (SCAN, "scintproject views=1800 bins=2048 ! scintreconstruct"),
]


def measure(picture, caps, elements):
    """Megabytes by kernel."""
    source = f"filesrc location={shlex.quote(picture)} ! decodebin ! videoconvert ! videoscale"
    command = (
        f"ncu --csv --print-units base --metrics {','.join(BYTES)} gst-launch-1.0 -q {source}"
        f" ! video/x-raw,format={caps} ! {elements} ! fakesink"
    )
    output = subprocess.check_output(shlex.split(command), text=True)
    moved = Counter()
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        kernel = re.match(r"(?:void )?(?:[\w<>]*::)*(\w+)", row["Kernel Name"])[1]
        moved[kernel] += (
            float(row["Metric Value"].replace(",", "")) * BYTES[row["Metric Name"]] / 1e6
        )
    return moved


print("| Elements | Frame | MB by kernel | MB | Orin, ms at least |\n|---|---|---|--:|--:|")
for caps, elements in CASES:
    moved = measure(sys.argv[1], caps, elements)
    kernels = ", ".join(f"`{name}` {size:.0f}" for name, size in moved.items() if size >= 0.5)
    total = sum(moved.values())
    orin = total / ORIN_MEGABYTES_A_MILLISECOND
    print(f"| `{elements}` | {caps} | {kernels} | {total:.0f} | {orin:.2f} |", flush=True)
