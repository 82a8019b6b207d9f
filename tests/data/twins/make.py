"""Makes a small classifier in float and in int8, samples with labels, and what TensorFlow measures on them."""
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent
RANDOM = np.random.default_rng(1)
SAMPLES = RANDOM.normal(size=(40, 1, 6, 6, 4)).astype(np.float32)
FILTERS = RANDOM.normal(size=(2, 3, 3, 2, 5)).astype(np.float32) / 3
WEIGHTS = RANDOM.normal(size=(80, 4)).astype(np.float32) / 9


@tf.function(input_signature=[tf.TensorSpec([1, 6, 6, 4], name="x")])
def classify(x: tf.Tensor) -> tf.Tensor:
    """The two branches are siblings, which only their bounds and weights tell apart."""
    left = tf.nn.conv2d(x[..., :2], FILTERS[0], 1, "VALID")
    right = tf.nn.conv2d(x[..., 2:], FILTERS[1], 1, "VALID")
    return tf.reshape(tf.tanh(left) * right, [1, 80]) @ WEIGHTS


def calibration() -> Iterator[list[np.ndarray]]:
    return ([sample] for sample in SAMPLES)


def convert(name: str) -> None:
    converter = tf.lite.TFLiteConverter.from_concrete_functions([classify.get_concrete_function()])
    if name == "int8":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = calibration
        converter.inference_input_type = converter.inference_output_type = tf.int8
    (HERE / f"{name}.tflite").write_bytes(converter.convert())


def scores(name: str) -> np.ndarray:
    resolver = tf.lite.experimental.OpResolverType.BUILTIN_REF
    interpreter = tf.lite.Interpreter(str(HERE / f"{name}.tflite"), experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    (entry,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    rows = []
    for sample in SAMPLES:
        scale, zero_point = entry["quantization"]
        stored = np.clip(np.round(sample / scale) + zero_point, -128, 127) if scale else sample
        interpreter.set_tensor(entry["index"], stored.astype(entry["dtype"]))
        interpreter.invoke()
        scale, zero_point = result["quantization"]
        rows.append((interpreter.get_tensor(result["index"])[0].astype(np.float64) - zero_point) * (scale or 1))
    return np.array(rows)


def main() -> None:
    convert("float")
    convert("int8")
    before, after = scores("float"), scores("int8")
    labels = np.where(np.arange(len(SAMPLES)) % 4 == 0, 0, before.argmax(1))
    np.save(HERE / "samples.npy", SAMPLES)
    np.save(HERE / "labels.npy", labels)
    measured = {
        "snr_db": 10 * np.log10(np.sum(before**2) / np.sum((after - before) ** 2)),
        "same": np.mean(before.argmax(1) == after.argmax(1)),
        "before": np.mean(before.argmax(1) == labels),
        "after": np.mean(after.argmax(1) == labels),
    }
    (HERE / "measured.json").write_text(json.dumps(measured, indent=2) + "\n")
    np.savez_compressed(HERE / "two_inputs.npz", b=np.array([[1, 2], [3, 4]], ">f8"), a=np.array([[10, 20], [30, 50]], "f4"))


if __name__ == "__main__":
    main()
