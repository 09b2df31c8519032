"""Eye tracking, in-betweening and posing: arrays in, arrays out."""

import os
import sys

from inference.support.native_noise import QuietFFmpegFinder

# ONNX Runtime otherwise keeps a device identifier and reports its use to Microsoft. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
if sys.platform == "darwin":
    sys.meta_path.insert(0, QuietFFmpegFinder())
