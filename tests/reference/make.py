"""Writes values.safetensors: what independent implementations give for the tests' fixed inputs.

    pip install torch torchvision transformers scipy scikit-learn
    python tests/reference/make.py

Made on the CPU with torch 2.16 and transformers 5.27 (2.14 and 5.9 for OWL-ViT).
The tests themselves need no Python.
"""

from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.spatial.distance import pdist, squareform
from scipy.stats import entropy
from sklearn.cluster import SpectralClustering
from transformers import AutoModel, AutoTokenizer, MambaConfig, OwlViTForObjectDetection, Sam2VideoConfig, Sam2VideoModel
from transformers.models.mamba.modeling_mamba import MambaBlock

Values = dict[str, torch.Tensor | np.ndarray]

SAM = "facebook/sam2.1-hiera-tiny"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
OWL_VIT = "google/owlvit-base-patch32"
PHRASE = "An orange disc, No. 42 & zigzagging"
SENTENCE = "A small Yellow toy, smooth & shiny; naïve 玩具 zigzagging!"
SAMPLES = 251


def sampled(values: torch.Tensor) -> torch.Tensor:
    """A few values from all over a tensor. `sample_values` in crates/model/src/testing.rs takes the same ones."""
    flat = values.flatten()
    return flat[torch.arange(SAMPLES) * 1_000_003 % len(flat)]


def disc(side: int, centre: float) -> torch.Tensor:
    """Positive inside a disc whose centre is at `centre` across and halfway down."""
    y, x = torch.meshgrid(*[(torch.arange(side) + 0.5) / side] * 2, indexing="ij")
    return 60 * (0.17 - torch.hypot(x - centre, y - 0.5))


def picture(centre: float) -> torch.Tensor:
    """A disc on a rippled background, normalised as SAM expects: [1, 3, 224, 224]."""
    y, x = torch.meshgrid(*[torch.arange(224.0)] * 2, indexing="ij")
    ripple = torch.stack([0.4 + 0.2 * torch.sin(0.11 * x + 0.07 * (c + 1) * y) for c in range(3)])
    rgb = torch.where(disc(224, centre) > 0, torch.tensor([0.9, 0.6, 0.1])[:, None, None], ripple)
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return ((rgb - mean) / deviation)[None]


def load_sam() -> Sam2VideoModel:
    config = Sam2VideoConfig.from_pretrained(SAM)
    config.image_size = config.prompt_encoder_config.image_size = 224
    config.memory_attention_rope_feat_sizes = [14, 14]
    config.vision_config.backbone_feature_sizes = [[56, 56], [28, 28], [14, 14]]
    config.mask_decoder_config.dynamic_multimask_via_stability = False
    return Sam2VideoModel.from_pretrained(SAM, config=config).eval()


def sam() -> Values:
    model = load_sam()
    values: Values = {}

    def planes(tokens: torch.Tensor) -> torch.Tensor:
        side = int(len(tokens) ** 0.5)
        return tokens.permute(1, 2, 0).reshape(1, -1, side, side)

    def decode(name: str, tokens: torch.Tensor, detail: list[torch.Tensor], box: torch.Tensor | None) -> None:
        embeddings = [*map(planes, detail), tokens]
        single, three = (
            model._single_frame_forward(image_embeddings=embeddings, input_boxes=box, multimask_output=many)
            for many in (False, True)
        )
        assert single.object_score_logits > 0, "transformers blanks the masks of an absent object"
        values[f"{name}.quality"] = torch.cat([single.iou_scores.flatten(), three.iou_scores.flatten()])
        values[f"{name}.presence"] = single.object_score_logits.flatten()
        values[f"{name}.first_mask"] = sampled(single.pred_masks)
        values[f"{name}.best_mask"] = sampled(three.pred_masks)

    for stage, state in enumerate(model.vision_encoder.backbone(picture(0.5)).intermediate_hidden_states):
        values[f"stage{stage}"] = sampled(state)
    first = model.get_image_features(picture(0.5))
    *detail, tokens = first.fpn_hidden_states
    values |= {"tokens": sampled(tokens), "detail28": sampled(detail[1]), "detail56": sampled(detail[0])}
    decode("prompted", planes(tokens + model.no_memory_embedding), detail, torch.tensor([[[72.0, 74.0, 151.0, 150.0]]]))

    logits = torch.nn.functional.interpolate(disc(56, 0.5)[None, None], size=224, mode="bilinear")
    templates = []
    for age, name, mask in [(0, "first_template", (logits > 0).float()), (1, "later_template", logits.sigmoid())]:
        encoded = model.memory_encoder(planes(tokens), mask * model.config.sigmoid_scale_for_mem_enc - 10)
        template, positions = (part.flatten(2).permute(2, 0, 1) for part in encoded)
        values[name] = sampled(template)
        templates.append((age, {"maskmem_features": template, "maskmem_pos_enc": positions}))

    second = model.get_image_features(picture(0.6))
    *detail, tokens = second.fpn_hidden_states
    memory, positions = map(torch.cat, model._build_memory_attention_inputs(templates, "cpu"))
    attended = model.memory_attention(tokens, memory, second.fpn_position_encoding[-1], positions).reshape(196, 1, 256)
    values["attended"] = sampled(attended)
    decode("tracked", planes(attended), detail, None)
    return values


def minilm() -> Values:
    tokens = AutoTokenizer.from_pretrained(MINILM)(SENTENCE, return_tensors="pt")
    states = AutoModel.from_pretrained(MINILM).eval()(**tokens, output_hidden_states=True).hidden_states
    embedding = torch.nn.functional.normalize(states[-1].mean(1))[0]
    stages = {f"stage{stage}": sampled(state) for stage, state in enumerate(states)}
    return {"tokens": tokens.input_ids[0], "embedding": embedding, **stages}


def owl_vit() -> Values:
    y, x = torch.meshgrid(*[torch.arange(768.0)] * 2, indexing="ij")
    ripple = torch.stack([0.4 + 0.2 * torch.sin(0.03 * x + 0.02 * (c + 1) * y) for c in range(3)])
    rgb = torch.where(disc(768, 0.4) > 0, torch.tensor([0.9, 0.6, 0.1])[:, None, None], ripple)
    mean = torch.tensor([0.48145466, 0.4578275, 0.40821073])[:, None, None]
    deviation = torch.tensor([0.26862954, 0.26130258, 0.27577711])[:, None, None]
    tokens = AutoTokenizer.from_pretrained(OWL_VIT)(PHRASE, return_tensors="pt")
    model = OwlViTForObjectDetection.from_pretrained(OWL_VIT).eval()
    output = model(**tokens, pixel_values=((rgb - mean) / deviation)[None], output_hidden_states=True)
    towers = {"text": output.text_model_output, "vision": output.vision_model_output}
    return {
        "tokens": tokens.input_ids[0],
        "phrase": output.text_embeds.flatten(),
        "features": sampled(output.image_embeds),
        "boxes": output.pred_boxes.flatten(),
        "logits": output.logits.flatten(),
    } | {
        f"{name}{layer}": sampled(state)
        for name, tower in towers.items()
        for layer, state in enumerate(tower.hidden_states[1:])
    }


def dtum() -> Values:
    """Random weights. transformers' Mamba scans each whole sequence at once, where ours steps."""
    torch.manual_seed(0)
    config = MambaConfig(hidden_size=6, state_size=4, time_step_rank=2, conv_kernel=4, num_hidden_layers=2)
    blocks = torch.nn.Sequential(MambaBlock(config, 0), MambaBlock(config, 1))
    module = torch.nn.ModuleDict({"down": torch.nn.Linear(10, 6), "blocks": blocks, "up": torch.nn.Linear(6, 5)}).eval()
    for parameter in module.parameters():
        parameter.normal_(0, 0.5)

    sequence, currents = torch.randn(3, 9, 6), torch.randn(9, 3, 5)
    template, pairs, templates = currents[0], [], []
    for current in currents[1:]:
        pairs.append(torch.cat([template, current], 1))
        prediction = current + module.up(blocks(module.down(torch.stack(pairs, 1)))[:, -1])
        template = 0.7 * template + 0.3 * prediction
        templates.append(template)
    scanned = {"sequence": sequence.transpose(0, 1), "scanned": blocks[0](sequence).transpose(0, 1)}
    return {**module.state_dict(), **scanned, "currents": currents, "templates": torch.stack(templates)}


def lbsm() -> Values:
    random = np.random.default_rng(0)
    cube = np.round(300 * random.random((12, 14, 16)) ** random.uniform(1, 9, 16) * random.uniform(0.1, 1, 16))
    bits = np.array([entropy(np.histogram(band, 256)[0], base=2) for band in cube.transpose(2, 0, 1)])
    richness = (bits - bits.min()) / np.ptp(bits)
    distance = squareform(pdist(np.c_[np.arange(16) / 16, richness]))
    reach = np.quantile(distance[~np.eye(16, dtype=bool)], 0.02, method="nearest")
    density = (np.exp(-((distance / reach) ** 2)) * ~np.eye(16, dtype=bool)).sum(1)
    order = np.argsort(-density, kind="stable")
    isolation = np.empty(16)
    for rank, band in enumerate(order):
        isolation[band] = distance[band, order[:rank]].min() if rank else distance[band].max()
    score = density * isolation / (density * isolation).max()

    points = random.permutation(np.repeat([[0.1, 0.1], [0.5, 0.0], [0.9, 0.3], [0.6, 0.8]], [4, 7, 6, 8], axis=0))
    points += random.normal(0, 0.04, points.shape)
    groups = SpectralClustering(4, gamma=40, random_state=0).fit_predict(points)

    projection, descriptors, text = random.normal(size=(6, 5)), random.normal(size=(7, 5)), random.normal(size=6)
    similarity = torch.cosine_similarity(torch.tensor(descriptors @ projection.T), torch.tensor(text[None]))
    return {
        **{"cube": cube, "entropy": bits, "density": density, "isolation": isolation, "score": score},
        **{"points": points, "groups": groups},
        **{"projection": projection, "descriptors": descriptors, "text": text, "similarity": similarity},
    }


if __name__ == "__main__":
    with torch.no_grad():
        parts = {part.__name__: part() for part in (sam, minilm, owl_vit, dtum, lbsm)}
    named = {f"{part}.{name}": value for part, values in parts.items() for name, value in values.items()}
    arrays = {name: np.ascontiguousarray(np.asarray(value), dtype=np.float32) for name, value in named.items()}
    save_file(arrays, Path(__file__).with_name("values.safetensors"))
