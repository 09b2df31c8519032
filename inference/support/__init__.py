"""What every part leans on: errors, checks, safe writes, text, ONNX sessions, downloads, flow and loops."""
