"""Linear models on the vectors that a frozen pretrained encoder gives the target words."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...exceptions import UsageError
from ...optional_dependencies import require_extra
from .types import Classifier, Features, Regressor, TargetContext

with require_extra("encoder"):
    import torch
    import transformers
    from sklearn.linear_model import LogisticRegression, RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

_RELATIVE_DEPTHS = (2 / 3, 5 / 6, 1)
"""The layers whose vectors are concatenated: 8, 10 and 12 in an encoder of 12."""
_BATCH_SIZE = 16
_MAX_TOKENS = 256
_COST = 0.003
"""The C of the logistic regression, chosen by cross-validation on two metonymy training sets."""


class EncoderLearner:
    """Loads the encoder `model_name`, a name on the Hugging Face Hub or a directory."""

    def __init__(self, model_name: str, progress: Callable[[int, int], None] | None = None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(model_name, trust_remote_code=False)
            self._model = transformers.AutoModel.from_pretrained(model_name, trust_remote_code=False).eval()
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise UsageError(f"--model {model_name!r} cannot be loaded: {reason}") from error
        if not self._tokenizer.pad_token or self._model.config.is_encoder_decoder:
            raise UsageError(f"--model expects an encoder such as BERT or RoBERTa, got {model_name!r}")
        self._progress = progress
        self._vectors: dict[TargetContext, NDArray[np.float32]] = {}

    def train_classifier(self, features: Sequence[Features], labels: Sequence[str]) -> Classifier:
        return self._fit_model(LogisticRegression(C=_COST, max_iter=2000), features, labels)

    def train_regressor(self, features: Sequence[Features], values: Sequence[float]) -> Regressor:
        return self._fit_model(RidgeCV(alphas=np.logspace(0, 5, 11)), features, values)

    def encode_all(self, item_features: Iterable[Features]) -> NDArray[np.float32]:
        """Return one row for each item. Each distinct context is encoded once, in batches of like length."""
        contexts = [features.context for features in item_features if features.context]
        pending = sorted(
            set(contexts) - self._vectors.keys(), key=lambda context: (len(context.text), context)
        )
        for start in range(0, len(pending), _BATCH_SIZE):
            self._encode_batch(pending[start : start + _BATCH_SIZE])
            if self._progress:
                self._progress(min(start + _BATCH_SIZE, len(pending)), len(pending))
        return np.stack([self._vectors[context] for context in contexts])

    def _fit_model(
        self, model: Any, features: Sequence[Features], targets: Sequence[object]
    ) -> Callable[[Sequence[Features]], Any]:
        pipeline = make_pipeline(StandardScaler(), model).fit(self.encode_all(features), targets)
        return lambda item_features: pipeline.predict(self.encode_all(item_features)).tolist()

    def _encode_batch(self, contexts: Sequence[TargetContext]) -> None:
        masked_contexts = list(map(self._apply_mask, contexts))
        inputs = self._tokenizer(
            [context.text for context in masked_contexts],
            padding=True,
            truncation=True,
            max_length=min(_MAX_TOKENS, self._tokenizer.model_max_length),
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        begins, ends = inputs.pop("offset_mapping").unbind(-1)
        with torch.inference_mode():
            layers = self._model(**inputs, output_hidden_states=True).hidden_states
        states = torch.cat([layers[round(depth * (len(layers) - 1))] for depth in _RELATIVE_DEPTHS], -1)
        for row, (context, masked_context) in enumerate(zip(contexts, masked_contexts, strict=True)):
            means = []
            for begin, end in masked_context.ranges:
                is_target = (begins[row] < end) & (ends[row] > begin)
                # A target that is empty or was truncated is represented by the whole context.
                selected = is_target if is_target.any() else inputs["attention_mask"][row].bool()
                means.append(states[row, selected].mean(0))
            self._vectors[context] = torch.cat(means).float().numpy()

    def _apply_mask(self, context: TargetContext) -> TargetContext:
        if not context.is_masked or not (mask := self._tokenizer.mask_token):
            return context
        [(begin, end)] = context.ranges
        return TargetContext(context.text[:begin] + mask + context.text[end:], ((begin, begin + len(mask)),))
