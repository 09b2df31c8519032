"""Reads, poses, draws and writes a glTF or VRM model."""

MODEL_SUFFIXES = (".glb", ".gltf", ".vrm")
