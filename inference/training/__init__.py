"""Data sets, training and ONNX export: the only importer of torch."""
