"""The lower layers of XLM-RoBERTa, and a way to run layers in 8-bit integers."""

import copy
import tempfile
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import onnxruntime
import torch
from gold import Sentence
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from workspace import UNSPACED

MODEL = "FacebookAI/xlm-roberta-base"
WIDTH, HEADS, MAX_PIECES = 768, 12, 512
START, PAD, END, UNKNOWN = range(4)

Layers = Callable[[Tensor, Tensor], Tensor]
Weights = dict[str, Tensor]


def pretrained() -> Weights:
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
    return {name.removeprefix("roberta."): value for name, value in weights.items()}


@dataclass
class Batch:
    sentences: list[Sentence]
    pieces: Tensor
    ends: Tensor  # the first and last piece of each word, as places in the flattened batch

    @property
    def mask(self) -> Tensor:
        return (self.pieces == PAD)[:, None, None, :] * -1e4


class Batcher:
    def __init__(self) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.pieces = lru_cache(200_000)(self.split)

    def split(self, word: str, language: str) -> list[int]:
        """Guesses the space before a word, which few corpora record. A long word keeps its two ends."""
        text = unicodedata.normalize("NFKC", word).replace("\N{COMBINING ACUTE ACCENT}", "").replace(" ", "▁")
        if text[:1].isalnum() and language not in UNSPACED:
            text = "▁" + text
        pieces = [piece.id for piece in self.tokenizer.model.tokenize(text)] or [UNKNOWN]
        return pieces[:4] + pieces[4:][-2:]

    def length(self, sentence: Sentence) -> int:
        return 2 + sum(len(self.pieces(word, sentence.language)) for word in sentence.words)

    def batches(self, sentences: list[Sentence], size: int) -> list[Batch]:
        """Groups sentences of like length, about size pieces at a time. Those too long for the model are left out."""
        groups: list[list[Sentence]] = []
        for sentence in sorted((s for s in sentences if self.length(s) <= MAX_PIECES), key=self.length):
            if not groups or len(groups[-1]) * self.length(sentence) >= size:
                groups.append([])
            groups[-1].append(sentence)
        return [self.batch(group) for group in groups]

    def batch(self, sentences: list[Sentence]) -> Batch:
        width = max(map(self.length, sentences))
        pieces: list[int] = []
        ends = []
        for sentence in sentences:
            pieces.append(START)
            for word in sentence.words:
                start = len(pieces)
                pieces += self.pieces(word, sentence.language)
                ends.append((start, len(pieces) - 1))
            pieces += [END] + [PAD] * (width - self.length(sentence))
        return Batch(sentences, torch.tensor(pieces).view(-1, width), torch.tensor(ends))


def embed(weights: Weights, pieces: Tensor) -> Tensor:
    words, places, types = (weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type"))
    x = words[pieces] + places[PAD + 1 : PAD + 1 + pieces.shape[1]] + types[0]
    return functional.layer_norm(x, [WIDTH], weights["embeddings.LayerNorm.weight"], weights["embeddings.LayerNorm.bias"])


class Layer(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, weights: Weights, number: int) -> None:
        super().__init__()

        def load(module: nn.Module, *names: str) -> nn.Module:
            prefixes = [f"encoder.layer.{number}.{name}." for name in names]
            module.load_state_dict({key: torch.cat([weights[p + key] for p in prefixes]) for key in ("weight", "bias")})
            return module

        self.qkv = load(nn.Linear(WIDTH, 3 * WIDTH), "attention.self.query", "attention.self.key", "attention.self.value")
        self.mix = load(nn.Linear(WIDTH, WIDTH), "attention.output.dense")
        self.mix_norm = load(nn.LayerNorm(WIDTH), "attention.output.LayerNorm")
        self.up = load(nn.Linear(WIDTH, 4 * WIDTH), "intermediate.dense")
        self.down = load(nn.Linear(4 * WIDTH, WIDTH), "output.dense")
        self.down_norm = load(nn.LayerNorm(WIDTH), "output.LayerNorm")

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (part.view(x.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)
                             for part in self.qkv(x).split(WIDTH, 2))
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
        x = self.mix_norm(x + self.mix(attended.transpose(1, 2).reshape(x.shape)))
        return self.down_norm(x + self.down(functional.gelu(self.up(x))))


class Stack(nn.ModuleList):  # type: ignore[misc, unused-ignore]
    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        for layer in self:
            x = layer(x, mask)
        return x


def smooth(linear: nn.Linear, inputs: tuple[Tensor]) -> Tensor:
    """A hook that, on its first call, moves half of each input's range into the weights (Xiao et al. 2023).

    A few inputs are so large that they would leave the others only a bit or two.
    """
    if not hasattr(linear, "scale"):
        linear.scale = (linear.weight.abs().amax(0) / inputs[0].abs().amax((0, 1)).clamp(min=0.5)).sqrt()
        linear.weight /= linear.scale
    return inputs[0] * linear.scale


def in_int8(stack: Stack, x: Tensor, mask: Tensor) -> Layers:
    """Returns a copy of a stack that is twice as fast. x is a typical input."""
    stack = copy.deepcopy(stack).requires_grad_(False)
    for module in stack.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(smooth)
    stack(x, mask)

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        exact, rounded = Path(folder, "exact.onnx"), Path(folder, "rounded.onnx")
        axes = {"x": {0: "sentences", 1: "pieces"}, "mask": {0: "sentences", 3: "pieces"}}
        torch.onnx.export(stack, (x[:2], mask[:2]), exact, input_names=list(axes), dynamic_axes=axes, dynamo=False)
        quantize_dynamic(exact, rounded, per_channel=True)
        session = onnxruntime.InferenceSession(rounded, options)
    return lambda x, mask: torch.from_numpy(session.run(None, {"x": x.numpy(), "mask": mask.numpy()})[0])
