"""Builds a small GraphDef around each operator, runs it in TensorFlow, and writes recorded.cases and idioms.cases.

Each case is two entries: the graph as a .pbtxt, in which the node `y` is the operator, and then a model in the text
form whose outputs are the inputs that were fed and the results that TensorFlow gave. Run it with
TF_ENABLE_ONEDNN_OPTS=1: without oneDNN, TensorFlow has no dilated depthwise convolution.
"""
import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from google.protobuf import text_format

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
from kernels.record import constant  # noqa: E402

RANDOM = np.random.default_rng(0)


class Fed:
    """An operand that becomes a Placeholder. Any other array becomes a Const."""

    def __init__(self, *shape: int, least: float = -8) -> None:
        self.value = weights(*shape, least=least, most=8)


def weights(*shape: int, least: float = -1, most: float = 1) -> np.ndarray:
    return RANDOM.uniform(least, most, shape).round(2).astype(np.float32)


def ints(value: Any) -> np.ndarray:
    return np.array(value, np.int32)


def cases() -> list[tuple[str, dict[str, Any]]]:
    x, image, positive = Fed(2, 3), Fed(1, 5, 4, 2), Fed(2, 3, least=0.1)
    margins = ints([[1, 0], [1, 2]])
    flags = np.array([[True, False, True], [False, False, True]])
    explicit = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 0, 0, 1, 0, 0]}
    same = {"strides": [1, 2, 2, 1], "padding": "SAME"}
    dilated = {"strides": [1, 1, 1, 1], "padding": "VALID", "dilations": [1, 2, 1, 1]}
    strided = {"strides": [1, 2, 2, 1], **explicit}
    norm = {"x": image, "scale": weights(2), "offset": weights(2), "mean": weights(2), "is_training": False}
    variance = weights(2, least=0.01, most=0.1)
    groups: list[tuple[str, dict[str, Any]]] = [
        ("Identity StopGradient Shape", {"input": x}),
        ("PlaceholderWithDefault", {"input": x, "shape": [2, 3]}),
        ("CheckNumerics", {"tensor": x, "message": "finite"}),
        ("Conv2D DepthwiseConv2dNative", {"input": image, "filter": weights(2, 3, 2, 3), **same}),
        ("Conv2D DepthwiseConv2dNative", {"input": image, "filter": Fed(2, 2, 2, 2), **dilated}),
        ("Conv2D DepthwiseConv2dNative", {"input": image, "filter": weights(1, 1, 2, 1), **strided}),
        ("Conv2DBackpropInput", {"input_sizes": ints([1, 9, 8, 3]), "filter": weights(3, 2, 3, 2), "out_backprop": image,
                                 **same}),
        ("IdentityN", {"input": [x, image]}),
        ("AvgPool", {"value": image, "ksize": [1, 2, 3, 1], **same}),
        ("MaxPool", {"input": image, "ksize": [1, 2, 3, 1], **same}),
        ("MaxPool", {"input": image, "ksize": [1, 2, 2, 1], "strides": [1, 1, 1, 1], **explicit}),
        ("MatMul", {"a": x, "b": weights(3, 4)}),
        ("MatMul", {"a": x, "b": Fed(4, 2), "transpose_a": True, "transpose_b": True}),
        ("BatchMatMulV2", {"x": Fed(2, 2, 3), "y": Fed(4, 3), "adj_y": True}),
        ("BiasAdd", {"value": x, "bias": weights(3)}),
        ("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", {**norm, "variance": variance}),
        ("FusedBatchNormV3", {**norm, "variance": Fed(2, least=0.1), "epsilon": 0.5}),
        ("ResizeBilinear ResizeNearestNeighbor", {"images": image, "size": ints([3, 6]), "half_pixel_centers": True}),
        ("Add AddV2 Sub Mul RealDiv SquaredDifference Maximum Minimum", {"x": x, "y": Fed(3)}),
        ("Pow", {"x": positive, "y": weights(3)}),
        ("AddN", {"inputs": [x, positive]}),
        ("Neg Abs Square Exp Floor Sigmoid Tanh ZerosLike", {"x": x}),
        ("Sqrt Rsqrt Log", {"x": positive}),
        ("Relu Relu6 LeakyRelu Elu", {"features": Fed(4, 5)}),
        ("Softmax LogSoftmax", {"logits": x}),
        ("Cast", {"x": x, "DstT": tf.int32}),
        ("Mean Sum Prod Max Min", {"input": image, "axis": np.array([1, -1], np.int64), "keep_dims": True}),
        ("ArgMax", {"input": x, "dimension": ints(-1)}),
        ("Fill", {"dims": ints([2, 2]), "value": Fed()}),
        ("Reshape", {"tensor": x, "shape": np.array([-1, 2], np.int64)}),
        ("Squeeze", {"input": image}),
        ("ExpandDims", {"input": x, "axis": ints(-2)}),
        ("Transpose", {"x": image, "perm": ints([2, 0, 3, 1])}),
        ("Pad", {"input": x, "paddings": margins}),
        ("PadV2", {"input": x, "paddings": margins, "constant_values": weights()}),
        ("MirrorPad", {"input": x, "paddings": margins, "mode": "SYMMETRIC"}),
        ("Tile", {"input": x, "multiples": ints([2, 2])}),
        ("Slice", {"input": x, "begin": ints([0, 1]), "size": ints([1, -1])}),
        ("StridedSlice", {"input": image, "begin": ints([0, 2, -1]), "end": ints([0, 3, 0]),
                          "strides": ints([1, 1, -2]), "begin_mask": 3, "end_mask": 1, "shrink_axis_mask": 2}),
        ("GatherV2", {"params": x, "indices": ints([[2, 0]]), "axis": ints(1)}),
        ("ConcatV2", {"values": [x, Fed(2, 1)], "axis": ints(-1)}),
        ("Pack", {"values": [x, positive], "axis": 1}),
        ("Unpack", {"value": x, "num": 3, "axis": 1}),
        ("Split", {"axis": ints(2), "value": image, "num_split": 2}),
        ("SplitV", {"value": x, "size_splits": ints([-1, 1]), "axis": ints(1), "num_split": 2}),
        ("SpaceToBatchND", {"input": image, "block_shape": ints([2, 2]), "paddings": ints([[1, 0], [0, 0]])}),
        ("BatchToSpaceND", {"input": Fed(4, 2, 2, 1), "block_shape": ints([2, 2]), "crops": ints([[1, 0], [0, 1]])}),
        ("Snapshot", {"input": x}),
        ("EnsureShape", {"input": x, "shape": [2, None]}),
        ("BatchMatMul", {"x": Fed(2, 3, 2), "y": Fed(2, 3, 4), "adj_x": True}),
        ("Einsum", {"inputs": [Fed(2, 3, 4), weights(4, 2, 3)], "equation": "abc,cde->abde"}),
        ("Einsum", {"inputs": [weights(2, 3, 2), Fed(2, 2, 3, 2)], "equation": "cde,abdc->bea"}),
        ("Einsum", {"inputs": [Fed(1, 3, 2, 2), Fed(1, 4, 2, 2)], "equation": "aecd,abcd->acbe"}),
        ("Einsum", {"inputs": [Fed(2, 1, 2, 3), Fed(3, 3, 2)], "equation": "...ij,...jk->...ik"}),
        ("Einsum", {"inputs": [Fed(3), Fed(2)], "equation": "i,j->ij"}),
        ("LRN", {"input": Fed(1, 1, 2, 5), "depth_radius": 1, "bias": 2.0, "alpha": 0.1, "beta": 0.75}),
        ("LRN", {"input": Fed(1, 1, 1, 8)}),
        ("Ceil Round Sign Sin Cos Reciprocal OnesLike", {"x": x}),
        ("Selu Softplus Softsign", {"features": Fed(4, 5)}),
        ("Softplus", {"features": np.array([-200, 0, 200], np.float32)}),
        ("DivNoNan", {"x": x, "y": np.array([0, -2, 0.5], np.float32)}),
        ("FloorDiv FloorMod", {"x": ints([[-7], [7]]), "y": ints([2, -3])}),
        ("Equal NotEqual Less LessEqual Greater GreaterEqual", {"x": x, "y": x.value[0]}),
        ("LogicalAnd LogicalOr", {"x": flags, "y": flags[::-1]}),
        ("LogicalNot", {"x": flags}),
        ("Any All", {"input": flags, "axis": ints(0)}),
        ("Select", {"condition": flags[:, 0], "x": x, "y": positive}),
        ("SelectV2", {"condition": flags[0], "t": x, "e": Fed(2, 1)}),
        ("ArgMin", {"input": x, "dimension": ints(0), "output_type": tf.int32}),
        ("DepthToSpace SpaceToDepth", {"input": Fed(1, 2, 2, 8), "block_size": 2}),
        ("ReverseV2", {"tensor": x, "axis": ints([-1])}),
        ("BroadcastTo", {"input": Fed(2, 1), "shape": np.array([2, 2, 3], np.int64)}),
        ("FakeQuantWithMinMaxArgs", {"inputs": x, "min": -5.0, "max": 3.3}),
        ("FakeQuantWithMinMaxVars", {"inputs": x, "min": np.float32(-1), "max": np.float32(6.2), "num_bits": 5}),
        ("FakeQuantWithMinMaxVarsPerChannel", {"inputs": weights(4, 2), "min": np.float32([-0.9, -0.3]),
                                               "max": np.float32([0.9, 0.7]), "narrow_range": True}),
    ]
    return [(name, arguments) for names, arguments in groups for name in names.split()]


def idioms() -> list[tuple[str, Fed, Callable[[tf.Tensor], tf.Tensor]]]:
    """Several operators that become fewer. Each is headed by what `lower-tf,cleanup` must leave of it."""
    x, image, kernel, slopes = Fed(2, 8), Fed(1, 5, 6, 2), weights(2, 3, 2, 2), weights(8)

    def in_blocks(convolve: Callable[..., tf.Tensor], padding: str) -> Callable[[tf.Tensor], tf.Tensor]:
        return lambda x: tf.nn.with_space_to_batch(
            x, [3, 2], padding, lambda part, _, inner: convolve(part, kernel, [1] * 4, inner), kernel.shape)

    return [
        ("GELU", x, tf.nn.gelu),
        ("GELU", x, lambda x: x * (0.5 * (1 + tf.math.erf(x / tf.sqrt(2.0))))),
        ("GELU MUL", x, lambda x: (tf.math.erf(x * 0.70710678) + 1) * x),
        ("HARD_SWISH", x, lambda x: x * tf.nn.relu6(x + 3) * (1 / 6)),
        ("PRELU", x, lambda x: tf.nn.relu(x) + -tf.constant(slopes) * tf.nn.relu(-x)),
        ("CONV_2D", image, in_blocks(tf.nn.conv2d, "SAME")),
        ("DEPTHWISE_CONV_2D", image, in_blocks(tf.nn.depthwise_conv2d, "VALID")),
        ("EXPAND_DIMS CONV_2D SQUEEZE", Fed(1, 7, 2),
         lambda x: tf.nn.convolution(x, kernel[0], padding="SAME", dilations=2)),
    ]


def recorded(heading: str, build: Callable[[Callable[[Any], Any]], list[tf.Tensor]]) -> list[str]:
    feed: dict[tf.Tensor, np.ndarray] = {}

    def operand(given: Any) -> Any:
        if isinstance(given, Fed):
            placeholder = tf.compat.v1.placeholder(tf.float32, given.value.shape, name="x")
            feed[placeholder] = given.value
            return placeholder
        return [operand(item) for item in given] if isinstance(given, list) else given

    with tf.Graph().as_default() as graph, tf.compat.v1.Session() as session:
        results = [tf.identity(result, "out") for result in build(operand)]
        arrays = [*feed.values(), *session.run(results, feed)]
        definition = tf.compat.v1.graph_util.extract_sub_graph(graph.as_graph_def(), [out.op.name for out in results])
    return [
        f"\n## {heading}",
        *(f"node {{ {text_format.MessageToString(node, as_one_line=True)} }}" for node in definition.node),
        f"versions {{ producer: {definition.versions.producer} }}",
        "## values",
        f"graph main() -> ({', '.join(f'v{index}' for index in range(len(arrays)))}) {{",
        *(f"  v{index} = {constant(np.asarray(array))}" for index, array in enumerate(arrays)),
        "}",
    ]


def alone(name: str, arguments: dict[str, Any], operand: Callable[[Any], Any]) -> list[tf.Tensor]:
    made = getattr(tf.raw_ops, name)(**{key: operand(given) for key, given in arguments.items()}, name="y")
    return tf.nest.flatten(made)[: 1 if "Norm" in name else None]


def write(name: str, entries: list[list[str]]) -> None:
    lines = [f"# Written by record.py, with TensorFlow {tf.__version__}.", *chain.from_iterable(entries)]
    (HERE / name).write_text("\n".join(lines) + "\n")


def main() -> None:
    write("recorded.cases", [recorded(name, partial(alone, name, arguments)) for name, arguments in cases()])
    write("idioms.cases", [recorded(left, lambda operand: [idiom(operand(fed))]) for left, fed, idiom in idioms()])


if __name__ == "__main__":
    main()
