"""The paper's second baseline: a language model that is shown one solved example, and asked for the value."""

import re
from collections.abc import Sequence
from typing import Any

import torch
import transformers

from symint.errors import InputError

PROMPT = "((2+4)*6)=36<END>\n{}="
NEW_TOKENS = 6  # enough for a sign, two digits and the start of what follows


class LanguageModel:
    """Any causal model on Hugging Face's hub, or in a folder. Code that comes with one is never run."""

    def __init__(self, name: str) -> None:
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
                name, padding_side="left", trust_remote_code=False
            )
            self._model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                name, dtype="auto" if torch.cuda.is_available() else torch.float32, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError("unknown_model", f"cannot load the language model {name}: {reason}") from None
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token

    def answer(self, texts: Sequence[str]) -> list[str]:
        """Each greedy completion, up to the end mark or the end of its line."""
        prompts = self._tokenizer(
            [PROMPT.format(text) for text in texts], return_tensors="pt", padding=True, return_token_type_ids=False
        )
        tokens = self._model.generate(
            **prompts.to(self._model.device),
            max_new_tokens=NEW_TOKENS,
            do_sample=False,
            pad_token_id=self._tokenizer.pad_token_id,
        )
        completions = self._tokenizer.batch_decode(tokens[:, prompts.input_ids.shape[1] :], skip_special_tokens=True)
        return [re.split("[<\n]", completion)[0].strip() for completion in completions]
