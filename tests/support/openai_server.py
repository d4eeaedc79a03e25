"""OpenAI's embeddings and chat completions on loopback. Pass `api_base=server.api_base` and any `api_key`."""

import re
import zlib

from tests.support.loopback import LoopbackServer, Reply

USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


def word_vector(text, dimensions=64):
    """Texts that share words come out close, so ranking can be tested."""
    vector = [0.01] * dimensions
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % dimensions] += 1
    return vector


def embeddings(vectors):
    data = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return Reply({"object": "list", "model": "fake", "data": data, "usage": USAGE})


def failure(status, message="failed", **headers):
    return Reply({"error": {"message": message, "type": "error"}}, status, headers)


class OpenAIServer(LoopbackServer):
    """`answers` are the chat model's next turns, each a string or a whole message. After them it says "ok"."""

    def __init__(self, answers=()):
        super().__init__()
        self.answers = list(answers)

    @property
    def api_base(self):
        return f"{self.url}/v1"

    def answer(self, request):
        if request.path.endswith("/embeddings"):
            return embeddings([word_vector(text, request.body.get("dimensions", 64)) for text in request.body["input"]])
        if not request.path.endswith("/chat/completions"):
            return failure(404)
        message = self.answers.pop(0) if self.answers else "ok"
        message = {"role": "assistant", **({"content": message} if isinstance(message, str) else message)}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        about = {"id": "chat", "object": "chat.completion", "created": 0, "model": request.body["model"]}
        return Reply({**about, "choices": [choice], "usage": USAGE})
