"""The small sentence model that turns a text into a vector of its meaning, on this computer."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from srdesk.engine.errors import UserError
from srdesk.engine.ranking.sentence_model import FILES, MODEL

_MOST_TOKENS = 256  # what the model was trained on

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokens, weights = (folder / name for name in FILES)
        options = onnxruntime.SessionOptions()
        # One core is left for the window.
        options.intra_op_num_threads = max(1, min(4, (os.cpu_count() or 2) - 1))
        try:
            content = weights.read_bytes()
            tokenizer = Tokenizer.from_str(tokens.read_text("utf-8"))
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(content, options)
        except Exception as error:  # both libraries raise the base class
            raise UserError(
                f"{folder} holds no usable sentence model. It needs {' and '.join(FILES)} of "
                f"{MODEL}."
            ) from error
        self.name = hashlib.sha256(content).hexdigest()[:16]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One text at a time: a quantised model's result depends on the rest of its batch."""
        return np.array([self._vector(text) for text in texts], np.float32)

    def _vector(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text[:4000]).ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: Vectors = self._session.run(None, given)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
