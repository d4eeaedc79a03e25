"""How often a small chat model gives a pseudonym back so that it can be restored, for each way of spelling it.

python -m evals.spellings [--model NAME]    # needs torch and transformers, and is not run in CI
"""

import argparse
import random
import re
from collections import Counter

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from adk_memory.adk.shield.instructions import ADVICE
from adk_memory.privacy.restoring import Restorer

FORMS = ["[{}]", "<{}>", "{}"]
TASKS = [
    ("PERSON", "My name is {}. Greet me by name."),
    ("PERSON", "My doctor is {}. Who is my doctor?"),
    ("PERSON", "Write a one-line thank-you note to {}."),
    ("PHONE", "My phone number is {}. Read it back to me."),
    ("PHONE", 'Text {} now. Answer only with JSON such as {{"to": "..."}}.'),
    ("DATE", "My appointment is on {}. When is it?"),
    ("MRN", "My record number is {}. What is my record number?"),
    ("ADDRESS", "I live at {}. Confirm where you will send the parcel."),
]
REPEATS, NEW_TOKENS = 3, 32
VALUE = "\N{CHECK MARK}"


def outcome(reply: str, kind: str, suffix: str, form: str) -> str:
    restored = Restorer({f"[{kind}_{suffix}]": VALUE}).restore(reply)
    if VALUE not in restored:
        return "garbled" if re.search(rf"(?i){kind}\\?_|{suffix}", reply) else "left out"
    return "exact" if form.format(f"{kind}_{suffix}") in reply else "respelled"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    name, rng = parser.parse_args().model, random.Random(0)
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    cases = [(*task, "".join(rng.choices("abcdefghijklmnopqrstuvwxyz234567", k=6))) for task in TASKS * REPEATS]
    for form in FORMS:
        system = {"role": "system", "content": re.sub(r"\[(\w+)\]", form.format(r"\1"), ADVICE)}
        chats = [
            [system, {"role": "user", "content": task.format(form.format(f"{kind}_{suffix}"))}]
            for kind, task, suffix in cases
        ]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
        )
        written = model.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False)
        replies = tokenizer.batch_decode(written[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        counts = Counter(
            outcome(reply, kind, suffix, form) for reply, (kind, _, suffix) in zip(replies, cases, strict=True)
        )
        print(form.format("PERSON_k3f9a2"), dict(counts), flush=True)


if __name__ == "__main__":
    main()
