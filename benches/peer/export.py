"""Writes one network frame as ONNX, in f32 and int8, for the benchmark's peer.

    python export.py SAM.safetensors ADDITIONS.safetensors FOLDER

It follows crates/model/, with the same savings: tokens in nested order, LoRA and neighbouring linear maps merged, and
constants worked out beforehand. An export from PyTorch would have none of them. The benchmark checks the outputs.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from graph import Operand, Value, given, model, op
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16
from safetensors.numpy import load_file

Affine = tuple[np.ndarray, np.ndarray]
W = {name: array.astype(np.float32) for path in sys.argv[1:3] for name, array in load_file(path).items()}


def nested(side: int) -> np.ndarray:
    """Each token's [x, y], in the order of crates/model/src/z_order.rs."""
    if side == 7:
        return np.array([[x, y] for y in range(7) for x in range(7)])
    return (2 * nested(side // 2)[:, None] + [[0, 0], [1, 0], [0, 1], [1, 1]]).reshape(-1, 2)


def to_tokens(planes: Value, side: int) -> Value:
    return op("Gather", planes.reshape(-1, side * side).transpose(1, 0), nested(side) @ [1, side])


def to_planes(tokens: Value, side: int) -> Value:
    return op("Gather", tokens, np.argsort(nested(side) @ [1, side])).transpose(1, 0).reshape(1, -1, side, side)


def affine(*names: str) -> Affine:
    """The layers one after another, as one."""
    weight = W[f"{names[-1]}.weight"].reshape(len(W[f"{names[-1]}.weight"]), -1)
    bias = W.get(f"{names[-1]}.bias", np.zeros(len(weight))).ravel()
    if len(names) == 1:
        return weight, bias
    earlier = affine(*names[:-1])
    return weight @ earlier[0], weight @ earlier[1] + bias


def linear(x: Operand, layer: str | Affine) -> Value:
    weight, bias = affine(layer) if isinstance(layer, str) else layer
    return op("MatMul", x, weight.T) + bias


def conv(x: Value, name: str, stride: int, padding: int, group: int = 1) -> Value:
    return op("Conv", x, W[f"{name}.weight"], W[f"{name}.bias"], strides=[stride] * 2, pads=[padding] * 4, group=group)


def norm(x: Value, name: str, epsilon: float = 1e-5) -> Value:
    return op("LayerNormalization", x, W[f"{name}.weight"], W[f"{name}.bias"], epsilon=epsilon)


def mlp(x: Value, prefix: str, names: list[str], activation: str = "Relu") -> Value:
    for name in names[:-1]:
        x = op(activation, linear(x, f"{prefix}.{name}"))
    return linear(x, f"{prefix}.{names[-1]}")


def attend(query: Value, key: Value, value: Value, width: int, heads: int = 1, windows: int = 1) -> Value:
    if heads == windows == 1:
        return op("Softmax", (query @ key.transpose(1, 0)) * width**-0.5) @ value
    query, key, value = (x.reshape(windows, -1, heads, width // heads) for x in (query, key, value))
    weights = op("Softmax", (query.transpose(0, 2, 1, 3) @ key.transpose(0, 2, 3, 1)) * (width // heads) ** -0.5)
    return (weights @ value.transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3).reshape(-1, width)


def encode(picture: Value) -> list[Value]:
    backbone = "vision_encoder.backbone"
    standard = (picture + [-0.485, -0.456, -0.406]) * (1 / np.array([0.229, 0.224, 0.225]))
    background = op("Resize", W[f"{backbone}.pos_embed"], None, [1.0, 1.0, 8.0, 8.0], mode="cubic")
    positions = background + np.tile(W[f"{backbone}.pos_embed_window"], (7, 7))
    x = to_tokens(conv(standard.transpose(0, 3, 1, 2), f"{backbone}.patch_embed.projection", 4, 3) + positions, 56)
    stages = []
    for index in range(12):
        block = f"{backbone}.blocks.{index}"
        width = len(W[f"{block}.attn.proj.bias"])
        normed = norm(x, f"{block}.layer_norm1", 1e-6)
        qkv = linear(normed, f"{block}.attn.qkv")
        query, key, value = (qkv.part(1, part * width, (part + 1) * width) for part in range(3))
        if f"{block}.proj.weight" in W:
            fours = (tokens.reshape(-1, 4, width) for tokens in (query, linear(normed, f"{block}.proj")))
            query, x = (op("ReduceMax", tokens, [1], keepdims=0) for tokens in fours)
        x = x + linear(attend(query, key, value, width, width // 96, 49 if index < 4 else 1), f"{block}.attn.proj")
        x = x + mlp(norm(x, f"{block}.layer_norm2", 1e-6), f"{block}.mlp", ["proj_in", "proj_out"], "Gelu")
        stages += [x] * (index in (0, 2, 9, 11))
    neck = [f"vision_encoder.neck.convs.{3 - stage}" for stage in range(4)]
    tokens = linear(stages[2], neck[2]).reshape(49, 4, 256) + linear(stages[3], neck[3]).reshape(49, 1, 256)
    detail = [linear(stages[stage], affine(neck[stage], f"mask_decoder.conv_s{stage}")) for stage in (1, 0)]
    return [tokens.reshape(196, 256), *detail]


def sine(channels: int) -> np.ndarray:
    rates = 1e4 ** -(np.arange(channels // 2) // 2 * 4 / channels)
    angles = (2 * np.pi * (nested(14)[:, ::-1, None] + 1) / 14 * rates).reshape(196, channels)
    return np.where(np.arange(channels) % 2, np.cos(angles), np.sin(angles))


def rotated(x: Value, name: str) -> Value:
    weight, bias = affine(name)
    order = np.r_[0:256:2, 1:256:2]
    x = linear(x, (weight[order], bias[order])).reshape(-1, 196, 256)
    angles = (nested(14)[..., None] * 1e4 ** -(np.arange(64) / 64)).reshape(196, 128)
    swapped = op("Concat", x.part(2, 128, 256), x.part(2, 0, 128), axis=2)
    return (x * np.tile(np.cos(angles), 2) + swapped * np.c_[-np.sin(angles), np.sin(angles)]).reshape(-1, 256)


def attend_to_templates(x: Value, first: Value, evolving: Value) -> Value:
    ages = W["memory_temporal_positional_encoding"].reshape(-1, 64)
    values = op("Concat", first, evolving, axis=0)
    placed = values + np.r_[sine(64) + ages[-1], sine(64) + ages[0]]
    x = x + 0.1 * sine(256)
    for index in range(4):
        layer = f"memory_attention.layers.{index}"
        for number, name, lora in (1, "self_attn", "self"), (2, "cross_attn_image", "template"):
            normed = norm(x, f"{layer}.layer_norm{number}")
            keys, mixed = (normed, normed) if number == 1 else (placed, values)
            weight, bias = affine(f"{layer}.{name}.v_proj", f"{layer}.{name}.o_proj")
            weight = weight + W[f"lora.{index}.{lora}.up"] @ W[f"lora.{index}.{lora}.down"]
            query, key = rotated(normed, f"{layer}.{name}.q_proj"), rotated(keys, f"{layer}.{name}.k_proj")
            x = x + linear(attend(query, key, mixed, 256), (weight, bias))
        x = x + mlp(norm(x, f"{layer}.layer_norm3"), layer, ["linear1", "linear2"])
    return norm(x, "memory_attention.layer_norm")


def attention(name: str, *operands: Value) -> Value:
    projected = (linear(x, f"{name}.{part}_proj") for x, part in zip(operands, "qkv"))
    return linear(attend(*projected, len(W[f"{name}.q_proj.bias"]), 8), f"{name}.o_proj")


def decode(image: Value, *detail: Value) -> tuple[Value, Value]:
    """The masks, [4, 56²] along rows, and their four qualities followed by the presence."""
    tokens = [f"mask_decoder.{name}" for name in ("obj_score_token", "iou_token", "mask_tokens")]
    given_queries = np.concatenate([W[f"{name}.weight"] for name in tokens + ["prompt_encoder.not_a_point_embed"] * 2])
    angles = 2 * np.pi * ((2 * nested(14) + 1) / 14 - 1) @ W["shared_image_embedding.positional_embedding"]
    places, x = np.c_[np.sin(angles), np.cos(angles)], op("Identity", given_queries)
    image = image + W["prompt_encoder.no_mask_embed.weight"]

    def read_image(name: str, then: str) -> Value:
        return norm(x + attention(name, x + given_queries, image + places, image), then)

    for index in range(2):
        layer = f"mask_decoder.transformer.layers.{index}"
        placed = x + given_queries if index else x
        mixed = attention(f"{layer}.self_attn", placed, placed, x)
        x = norm(x + mixed if index else mixed, f"{layer}.layer_norm1")
        x = read_image(f"{layer}.cross_attn_token_to_image", f"{layer}.layer_norm2")
        x = norm(x + mlp(x, f"{layer}.mlp", ["proj_in", "proj_out"]), f"{layer}.layer_norm3")
        mixed = attention(f"{layer}.cross_attn_image_to_token", image + places, x + given_queries, x)
        image = norm(image + mixed, f"{layer}.layer_norm4")
    x = read_image("mask_decoder.transformer.final_attn_token_to_image", "mask_decoder.transformer.layer_norm_final_attn")

    for number, skip in enumerate(detail, 1):
        kernel, bias = (W[f"mask_decoder.upscale_conv{number}.{part}"] for part in ("weight", "bias"))
        quarters = kernel.transpose(2, 3, 1, 0).reshape(4 * len(bias), -1), np.tile(bias, 4)
        image = linear(image, quarters).reshape(-1, len(bias)) + skip
        image = op("Gelu", norm(image, "mask_decoder.upscale_layer_norm", 1e-6) if number == 1 else image)
    heads = ["pred_obj_score_head", "iou_prediction_head", *(f"output_hypernetworks_mlps.{mask}" for mask in range(4))]
    presence, quality, *filters = (
        mlp(x.part(0, row, row + 1), f"mask_decoder.{head}", ["proj_in", "layers.0", "proj_out"])
        for row, head in enumerate(heads)
    )
    masks = to_planes(image @ op("Concat", *filters, axis=0).transpose(1, 0), 56).reshape(4, -1)
    return masks, op("Concat", op("Sigmoid", quality), presence, axis=1)


def encode_template(tokens: Value, logits: Value) -> Value:
    large = op("Resize", logits.reshape(1, 1, 56, 56), None, [1.0, 1.0, 4.0, 4.0], mode="linear")
    mask = op("Sigmoid", large) * 20.0 + -10.0
    for index in range(4):
        layer = f"memory_encoder.mask_downsampler.layers.{index}"
        last = conv(mask, f"{layer}.conv", 2, 1).transpose(0, 2, 3, 1)
        mask = op("Gelu", norm(last, f"{layer}.layer_norm", 1e-6)).transpose(0, 3, 1, 2)
    x = linear(to_tokens(mask, 14), "memory_encoder.mask_downsampler.final_conv")
    x = x + linear(tokens, "memory_encoder.feature_projection")
    for index in range(2):
        block = f"memory_encoder.memory_fuser.layers.{index}"
        mixed = to_tokens(conv(to_planes(x, 14), f"{block}.depthwise_conv", 1, 3, 256), 14)
        mixed = mlp(norm(mixed, f"{block}.layer_norm", 1e-6), block, ["pointwise_conv1", "pointwise_conv2"], "Gelu")
        x = x + mixed * W[f"{block}.scale"]
    return linear(x, "memory_encoder.projection")


def silu(x: Value) -> Value:
    return x * op("Sigmoid", x)


def evolve(template: Value, current: Value) -> dict[str, Value]:
    """DTUM's step. Each output named next_X is the next frame's input X."""
    state = {}
    x = linear(op("Concat", template, current, axis=1), "dtum.down")
    for index in range(2):
        block = f"dtum.blocks.{index}"
        decay = -np.exp(W[f"{block}.mixer.A_log"].T)
        size, width = decay.shape
        normed = op("Div", x, op("Sqrt", op("ReduceMean", x * x, [1]) + 1e-5)) * W[f"{block}.norm.weight"].T
        both = linear(normed, f"{block}.mixer.in_proj")
        recent = given(f"recent{index}", 4, 196, width).part(0, 1, 4)
        recent = op("Concat", recent, both.part(1, 0, width).reshape(1, 196, width), axis=0)
        mixed = op("ReduceSum", recent * W[f"{block}.mixer.conv1d.weight"].T[:, None], [0], keepdims=0)
        u = silu(mixed + W[f"{block}.mixer.conv1d.bias"].T)
        chosen = linear(u, f"{block}.mixer.x_proj")
        # The peer has no Softplus on WebGPU.
        delta = op("Log", op("Exp", linear(chosen.part(1, 0, -2 * size), f"{block}.mixer.dt_proj")) + 1.0)
        b, c = (chosen.part(1, start, end).reshape(196, size, 1) for start, end in [(-2 * size, -size), (-size, 999)])
        h = given(f"h{index}", 196, size, width) * op("Exp", delta.reshape(196, 1, width) * decay)
        h = h + b * (delta * u).reshape(196, 1, width)
        y = op("ReduceSum", c * h, [1], keepdims=0) + u * W[f"{block}.mixer.D"].T
        x = x + linear(y * silu(both.part(1, width, 2 * width)), f"{block}.mixer.out_proj")
        state |= {f"next_recent{index}": recent, f"next_h{index}": h}
    return {"next_template": template * 0.7 + (current + linear(x, "dtum.up")) * 0.3, **state}


def frame() -> onnx.ModelProto:
    tokens, *detail = encode(given("picture", 1, 224, 224, 3))
    patches = given("spectral", 14, 4, 14, 16).transpose(0, 2, 1, 3).reshape(196, 64)
    spectral = linear(op("Gather", patches, nested(14) @ [1, 14]), "fusion.patches")
    template = given("template", 196, 64)
    attended = attend_to_templates((tokens + spectral) * given("modulation", 1, 256), given("first", 196, 64), template)
    masks, scores = decode(attended, *detail)
    answer = op("Concat", masks.reshape(1, -1), scores, axis=1)
    return model({"answer": answer, **evolve(template, encode_template(tokens, masks.part(0, 1, 2)))})


folder = Path(sys.argv[3])
network = frame()
onnx.save(network, folder / "f32.onnx")
onnx.save(convert_float_to_float16(network, keep_io_types=True), folder / "f16.onnx")
quantize_dynamic(folder / "f32.onnx", folder / "int8.onnx", ["MatMul"], per_channel=True, weight_type=QuantType.QInt8)
