"""BERT (Devlin et al., 2019) and DeBERTa (He et al., 2021) in plain NumPy and full precision."""

import json

import numpy as np
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from hearsay.encoders.files import download


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


class PlainBert:
    def __init__(self, model):
        self.config = json.loads(download(model, "config.json").read_text())
        self.is_deberta = self.config["model_type"] == "deberta-v2"
        weights = load_file(download(model, "model.safetensors"))
        self.weights = {name.removeprefix("bert.").removeprefix("deberta."): value for name, value in weights.items()}
        self.tokenizer = Tokenizer.from_file(download(model, "tokenizer.json")).compile()

    def vector(self, text):
        mean = self.tokens(text).mean(axis=0)
        return mean / np.linalg.norm(mean)

    def logits(self, pair):
        pooled = self.dense(self.tokens(pair)[0], "pooler.dense")
        return self.dense(gelu(pooled) if self.is_deberta else np.tanh(pooled), "classifier")

    def tokens(self, text):
        encoding = self.tokenizer.encode(text, padding=None)
        x = self.weights["embeddings.word_embeddings.weight"][encoding.ids]
        if not self.is_deberta:
            x += self.weights["embeddings.position_embeddings.weight"][: len(x)]
            x += self.weights["embeddings.token_type_embeddings.weight"][encoding.type_ids]
        x = self.normalise(x, "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self.dense(self.attention(x, layer), f"{layer}.attention.output.dense")
            x = self.normalise(x + attended, f"{layer}.attention.output")
            wide = gelu(self.dense(x, f"{layer}.intermediate.dense"))
            x = self.normalise(x + self.dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def attention(self, x, layer):
        def project(rows, part):
            name = f"{layer}.attention.self.{part}" + "_proj" * self.is_deberta
            return self.dense(rows, name).reshape(len(rows), self.config["num_attention_heads"], -1)

        query, key = project(x, "query"), project(x, "key")
        terms = [np.einsum("qhw,khw->hqk", query, key)]
        if self.is_deberta:
            distances = self.normalise(self.weights["encoder.rel_embeddings.weight"], "encoder")[256 - len(x) :]
            distances, rows = distances[: 2 * len(x)], np.subtract.outer(range(len(x)), range(len(x))) + len(x)
            terms.append(np.einsum("qhw,qkhw->hqk", query, project(distances, "key")[rows]))
            terms.append(np.einsum("khw,qkhw->hqk", key, project(distances, "query")[rows]))
        shares = softmax(sum(terms) / (len(terms) * query.shape[-1]) ** 0.5, axis=-1)
        return np.einsum("hqk,khw->qhw", shares, project(x, "value")).reshape(x.shape)

    def dense(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def normalise(self, x, name):
        centred = x - x.mean(axis=-1, keepdims=True)
        standard = centred / np.sqrt(x.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        return standard * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
