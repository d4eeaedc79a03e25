"""Fetches and converts the tagger, the fact reader and the embedder, and tries each. Later runs need no network."""

import argparse

from adk_memory.cli import options, status
from adk_memory.cli.opening import back_end_of
from adk_memory.cli.settings import embedder_for
from adk_memory.cli.terminal import print_fields, print_json
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.inference.cache import entry_of
from adk_memory.inference.source import TAGGER, Source
from adk_memory.privacy.detect.detection import detect_phi
from adk_memory.recall import reader

_SAMPLE = "The patient slept well."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add(parser, "--json --embedder", options.POLICY)


async def run(args: argparse.Namespace) -> int:
    policy, embedder = options.policy_of(args), embedder_for(args.embedder or back_end_of(None).embedder, None)
    detect_phi(_SAMPLE, policy=policy)
    reader.read(_SAMPLE)
    if embedder.is_local:
        await embedder.aembed_query(_SAMPLE)
    if isinstance(embedder, LocalEmbedder):
        await embedder.for_conversations().aembed_query(_SAMPLE)

    folder = str(entry_of(Source.parse(policy.ner_model)).parent)
    if args.json:
        print_json(
            {"folder": folder, "detector": policy.ner_model, "embedder": embedder.name, "hosted": not embedder.is_local}
        )
    else:
        state = "is ready" if embedder.is_local else "is hosted, so there is nothing to fetch"
        print_fields(
            {
                "Detector": f"{'The built-in tagger' if policy.ner_model == TAGGER else policy.ner_model} is ready",
                "Facts": "The built-in reader is ready",
                "Embedder": f"{embedder.name} {state}",
                "Folder": folder,
            }
        )
    return status.DONE
