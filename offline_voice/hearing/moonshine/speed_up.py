"""This module rewrites one layer of Moonshine's decoder, once, when the model is fetched.

As published, the decoder expands its output layer from 8 bits to 54 MB of floats for every token.
Multiplying in 8 bits instead takes less than half of the time, and spares that memory.
"""

from pathlib import Path

import onnx

_EMBEDDINGS = "model.decoder.embed_tokens"
# These name the output layer's 8-bit matrix, its scale and its zero point.
_QUANTISED_WEIGHTS = [
    f"{_EMBEDDINGS}.weight_transposed_quantized",
    f"{_EMBEDDINGS}.weight_merged_0_scale",
    f"{_EMBEDDINGS}.weight_merged_0_zero_point",
]
_EXPANDED_WEIGHTS = f"{_EMBEDDINGS}.weight_transposed"
_RUNTIME_OPERATORS = "com.microsoft"


def with_an_integer_output_layer(decoder: Path) -> bytes:
    """Returns the decoder's file, with the change made in its branches with and without a cache."""
    model = onnx.load(decoder)
    model.opset_import.append(onnx.helper.make_opsetid(_RUNTIME_OPERATORS, 1))
    [choice_of_branch] = model.graph.node
    for branch in choice_of_branch.attribute:
        nodes = branch.g.node
        [expansion] = [node for node in nodes if _EXPANDED_WEIGHTS in node.output]
        [product] = [node for node in nodes if _EXPANDED_WEIGHTS in node.input]
        nodes.remove(expansion)
        product.op_type = "DynamicQuantizeMatMul"
        product.domain = _RUNTIME_OPERATORS
        product.input[1:] = _QUANTISED_WEIGHTS
    return bytes(model.SerializeToString())
