"""Runs the cases of this folder in onnxruntime, and writes recorded.cases. The tests need only that file.

Graphstep only turns each case into an .onnx file here. Each entry is a model whose outputs are the inputs that were
fed, and then the results that onnxruntime gave.
"""
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

HERE = Path(__file__).resolve().parent
GRAPHSTEP = HERE.parents[2] / "build" / "graphstep"
ELEMENTS = {"float32": "f32", "int32": "i32", "int64": "i64", "bool": "bool"}
RANDOM = np.random.default_rng(0)


def draw(port: onnx.ValueInfoProto) -> np.ndarray:
    shape = [dim.dim_value or 2 for dim in port.type.tensor_type.shape.dim]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type)
    if dtype.kind == "f":
        return RANDOM.uniform(-2, 2, shape).round(2).astype(dtype)
    return RANDOM.integers(0, 2, shape).astype(dtype) if dtype.kind == "b" else RANDOM.integers(-4, 4, shape, dtype)


def arrays_of(text: str) -> list[np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        source, file = Path(folder, "case.gsir"), Path(folder, "case.onnx")
        source.write_text(text)
        subprocess.run([GRAPHSTEP, source, "-o", file], check=True, stdout=subprocess.DEVNULL)
        onnx.checker.check_model(file)
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        feed = {port.name: draw(port) for port in onnx.load(file).graph.input}
        return [*feed.values(), *onnxruntime.InferenceSession(file, options).run(None, feed)]


def constant(array: np.ndarray) -> str:
    elements = ", ".join(str(element).lower() for element in array.flat)
    return f"const {ELEMENTS[array.dtype.name]}[{','.join(map(str, array.shape))}] [{elements}]"


def record(file: str) -> list[str]:
    given = ""
    lines: list[str] = []
    for part in (HERE / file).read_text().split("\n## ")[1:]:
        heading, text = part.split("\n", 1)
        if heading == "given":
            given = text
            continue
        arrays = arrays_of(text.replace("{\n", "{\n" + given, 1))
        lines += [f"## {heading}", f"graph main() -> ({', '.join(f'v{index}' for index in range(len(arrays)))}) {{"]
        lines += [f"  v{index} = {constant(array)}" for index, array in enumerate(arrays)]
        lines.append("}")
    return lines


if __name__ == "__main__":
    head = f"# Written by record.py, with onnxruntime {onnxruntime.__version__}.\n"
    (HERE / "recorded.cases").write_text("\n".join([head, *record("operators.cases"), *record("quantized.cases"), ""]))
