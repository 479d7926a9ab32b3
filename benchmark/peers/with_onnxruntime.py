"""The ONNX Runtime peer, with all its optimisations. The weights are constants of the graph."""

import os
import time
from collections.abc import Iterator
from typing import Any

import exchange
import numpy as np
import onnx  # type: ignore[import-not-found]
import onnxruntime  # type: ignore[import-not-found]
from exchange import Host, Inputs, fields


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def name(self, operand: str | Host) -> str:
        if isinstance(operand, str):
            return operand
        array = np.ascontiguousarray(np.flip(operand, (2, 3)) if operand.ndim == 4 else operand)
        self.weights.append(onnx.numpy_helper.from_array(array, f"weight{len(self.weights)}"))
        return str(self.weights[-1].name)

    def add(self, operation: str, *operands: str | Host, **attributes: Any) -> str:
        result, names = f"value{len(self.nodes)}", list(map(self.name, operands))
        self.nodes.append(onnx.helper.make_node(operation, names, [result], **attributes))
        return result

    def serialized(self, shape: tuple[int, ...], result: str) -> bytes:
        x = onnx.helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)
        y = onnx.helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        graph = onnx.helper.make_graph(self.nodes, "model", [x], [y], self.weights)
        operations = [onnx.helper.make_opsetid("", 17)]
        model = onnx.helper.make_model(graph, opset_imports=operations, ir_version=8)
        return bytes(model.SerializeToString())


def vgg19_forward(graph: Graph, inputs: Inputs) -> str:
    layers, x = iter(fields(inputs, "weight", "bias")), "x"
    for depth in exchange.VGG19_DEPTHS:
        for _ in range(depth):
            x = graph.add("Relu", graph.add("Conv", x, *next(layers), pads=[1] * 4))
        x = graph.add("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2])
    x = graph.add("Flatten", x)
    *hidden, last = layers
    for layer in hidden:
        x = graph.add("Relu", graph.add("Gemm", x, *layer))
    return graph.add("Softmax", graph.add("Gemm", x, *last))


def conv_norm(graph: Graph, units: Iterator[tuple[Host, ...]], x: str, stride: int = 1) -> str:
    kernel, *norm = next(units)
    y = graph.add("Conv", x, kernel, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)
    return graph.add("BatchNormalization", y, *norm)


def resnet50(graph: Graph, inputs: Inputs) -> str:
    units = iter(fields(inputs, "conv.weight", "γ", "β", "μ", "σ²"))
    x = graph.add("Relu", conv_norm(graph, units, "x", stride=2))
    x = graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, depth in enumerate(exchange.RESNET50_DEPTHS):
        for block in range(depth):
            stride = 2 if stage > 0 and block == 0 else 1
            y = graph.add("Relu", conv_norm(graph, units, x))
            y = graph.add("Relu", conv_norm(graph, units, y, stride))
            y = conv_norm(graph, units, y)
            shortcut = conv_norm(graph, units, x, stride) if block == 0 else x
            x = graph.add("Relu", graph.add("Add", y, shortcut))
    (head,) = fields(inputs, "head.weight", "head.bias")
    return graph.add("Gemm", graph.add("Flatten", graph.add("GlobalAveragePool", x)), *head)


def model_and_images() -> tuple[bytes, Host]:
    graph, inputs = Graph(), exchange.load()
    network = {"vgg19_forward": vgg19_forward, "resnet50": resnet50}[exchange.function_name()]
    return graph.serialized(inputs["2"].shape, network(graph, inputs)), inputs["2"]


def main() -> None:
    onnxruntime.disable_telemetry_events()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = len(os.sched_getaffinity(0))
    model, x = model_and_images()
    start = time.perf_counter()
    session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
    compiling = time.perf_counter() - start
    del model
    exchange.serve(lambda: session.run(None, {"x": x}), list, compiling)


if __name__ == "__main__":
    main()
