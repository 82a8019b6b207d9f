"""Runs the cases of this folder in TensorFlow's interpreter, and writes recorded.cases. The tests need only that file.

Graphstep only turns each case into a .tflite file here. Every number comes from TensorFlow.
"""
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent
GRAPHSTEP = HERE.parents[2] / "build" / "graphstep"
ELEMENTS = {
    "float32": "f32", "int8": "i8", "uint8": "u8", "int16": "i16", "int32": "i32", "int64": "i64", "bool": "bool",
}
Resolver = tf.lite.experimental.OpResolverType
RESOLVERS = {"kernels.cases": Resolver.BUILTIN_WITHOUT_DEFAULT_DELEGATES, "quantized.cases": Resolver.BUILTIN_REF}


def results(text: str, resolver: Resolver) -> list[np.ndarray]:
    """Of the second invocation, so that state counts."""
    with tempfile.TemporaryDirectory() as scratch:
        source, model = Path(scratch, "case.gsir"), Path(scratch, "case.tflite")
        source.write_text(text)
        subprocess.run([GRAPHSTEP, source, "-o", model], check=True, stdout=subprocess.DEVNULL)
        interpreter = tf.lite.Interpreter(model_content=model.read_bytes(), experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    interpreter.invoke()
    interpreter.invoke()
    return [interpreter.get_tensor(port["index"]) for port in interpreter.get_output_details()]


def constant(array: np.ndarray) -> str:
    elements = ", ".join(str(element).lower() for element in array.flat)
    return f"const {ELEMENTS[array.dtype.name]}[{','.join(map(str, array.shape))}] [{elements}]"


def record(file: str) -> list[str]:
    (_, given), *cases = (part.split("\n", 1) for part in (HERE / file).read_text().split("\n## ")[1:])
    lines: list[str] = []
    for heading, text in cases:
        print(heading)
        outputs = text[text.index("-> (") + 4 : text.index(") {")]
        arrays = results(text.replace("{\n", "{\n" + given, 1), RESOLVERS[file])
        lines += [f"\n## {heading}", f"graph main() -> ({outputs}) {{"]
        lines += [f"  {name} = {constant(array)}" for name, array in zip(outputs.split(", "), arrays, strict=True)]
        lines.append("}")
    return lines


def main() -> None:
    lines = [f"# Written by record.py, with TensorFlow {tf.__version__}."]
    for file in RESOLVERS:
        lines += record(file)
    (HERE / "recorded.cases").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
