"""A model as a file that needs no project: a model file, an ONNX graph or a table of weights."""
