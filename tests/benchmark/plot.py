"""Plots time against mask size.

scint-benchmark sweep | python3 plot.py sizes.png
"""

import re
import sys

import matplotlib.pyplot as plt

ROW = r"name=sweep shape=(\w+) size=(\d+)` \|.*?\|.*?\| (\S+) \| (\S+) \| ([\d.]*)"


def main():
    rows = re.findall(ROW, sys.stdin.read())
    _, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for shape, colour in (("rect", "C0"), ("ellipse", "C1")):
        for name, column, style in (("Scint", 2, "-"), ("NPP", 4, "o--")):
            points = [(int(r[1]), float(r[column])) for r in rows if r[0] == shape and r[column]]
            axes.loglog(
                *zip(*points),
                style,
                color=colour,
                markersize=3,
                label=f"{name}, {shape}",
            )
    axes.axhline(float(rows[0][3]), color="grey", linestyle=":", label="A copy")
    sizes = [3, 7, 15, 31, 63, 127, 255]
    axes.set_xticks(sizes, sizes)
    axes.set(
        xlabel="Mask size",
        ylabel="Microseconds",
        title="Erosion of 3840 x 2160, 16 bits",
    )
    axes.legend()
    plt.savefig(sys.argv[1], dpi=100)


if __name__ == "__main__":
    main()
