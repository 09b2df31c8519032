"""Analysis against bare decoding, and its memory on a clip ten times as long. Needs Linux or macOS."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av
import cv2

from game.clips import load_clip
from game.textures import analyse
from tests.shared_data import DATA

MOUSE = DATA / "clips" / "mouse_openfield.mp4"


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def decode():
    with av.open(str(MOUSE)) as container:
        container.streams.video[0].thread_count = 1
        for _ in container.decode(video=0):
            pass


def repeat(path, times):
    with av.open(str(path), "w") as output:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(MOUSE)) as source:
                stream = stream or output.add_stream_from_template(source.streams.video[0])
                for packet in (each for each in source.demux(video=0) if each.size):
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                    output.mux(packet)
                offset += source.streams.video[0].duration


def main():
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        for attempt in range(3):
            os.environ["GAZELING_HOME"] = f"{folder}/{attempt}"
            bare, whole = seconds(decode), seconds(lambda: analyse(load_clip(MOUSE)))
            print(f"decoding {bare:.2f} s, analysis {whole:.2f} s: {whole / bare:.2f} times")
        long = Path(folder) / "long.mp4"
        repeat(long, 10)
        code = "import sys, game.clips as c, game.textures as t; t.analyse(c.load_clip(sys.argv[1]))"
        subprocess.run([sys.executable, "-c", code, str(long)], check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
        print(f"peak memory for ten times the frames: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
