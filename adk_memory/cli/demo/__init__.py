"""Run a made-up patient through all four layers, and show what is stored, recalled and sent.

It works in a temporary folder with a throwaway key, and leaves neither behind.
"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME",
        nargs="?",
        const="",
        help="a Gemini or LiteLLM model to answer, such as ollama_chat/llama3.2; with no name, ADK's default model "
        "(default: a stand-in that only repeats what memory gave it)",
    )
    parser.add_argument("--chat", action="store_true", help="type the conversation yourself")


def run(args: argparse.Namespace) -> int:
    from adk_memory.cli.demo.program import run_demo

    return run_demo(args.model, chat=args.chat)
