"""Writes docs/api.md and docs/cli.md from the code: .venv/bin/python scripts/references.py

It reads signatures from the source and options from the parsers, so the pages are the same on every Python version.
"""

import argparse
import ast
import inspect
import pkgutil
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from enum import Enum
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any

import adk_memory
from adk_memory.cli import status
from adk_memory.cli.parser import COMMANDS

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by scripts/references.py. Change the docstrings or the help texts, and run it again. -->"
INTERNAL = "For this package's own use"
LEFT_OUT = re.compile(r"_.*|test_.*|.*_callback|add_many|for_store|retract|turns")
"""Methods that only ADK, pytest or this package calls."""

# A name goes in the first section that lists its module or package.
SECTIONS = {
    "The memory service": ["memory", "longterm.service"],
    "Requests and audit": ["requests", "observability"],
    "Facts and knowledge": ["facts", "knowledge"],
    "Sessions and remote agents": ["adk.sessions", "state", "a2a"],
    "The plugin, tools and callbacks": ["adk"],
    "Detection": ["privacy"],
    "Memory without ADK": ["longterm", "entries", "integrations"],
    "Stores and embedders": ["stores", "embedders"],
    "Building prompts": ["context", "config"],
    "Testing": ["testing"],
    "Errors": ["errors"],
}
RETURNED = ["longterm.service.MemoryService", "requests.receipt.Line", "requests.receipt.Outcome"]
RETURNED += ["knowledge.base.IngestReport", "knowledge.base.KnowledgeResult"]
IN_MODULES = {
    "memory": "resolve_back_end",
    "state": "Scope scoped_key scope_of filter_state limit_tool_calls",
    "context": "build_structured_context inject_at_boundaries estimate_tokens compact_history assemble_context "
    "ContextItem",
    "config": "deterministic_json",
    "integrations.langchain": "create_tools prepare_input",
    "integrations.langgraph": "prepare_state",
    "integrations.mem0": "Mem0Memory",
    "stores.base": "SupportsListing SupportsKeywords SupportsTouch SupportsSwapping SupportsScrubbing "
    "SupportsChanges SupportsEdits",
    "testing": "ScriptedModel tool_call StoreContract ServiceContract",
    "errors": "ConfigurationError InvalidInputError UnsupportedError MissingExtraError RedactionError ModelError "
    "EmbeddingError StoreError",
}

API_OPENING = """Import a name from `adk_memory`, unless its entry names another module. The names on
this page, and the others that the manual shows, keep working in later releases. So do the command's options, the URIs
and what you have stored. Everything else may change."""
CLI_OPENING = """`adk-memory` (or `python -m adk_memory.cli`) shows, moves and erases what agents remember.

- It does not read `.env` files. A key is never an argument, where other accounts and the shell's history would see it.
  Put a URI that holds a password in `ADK_MEMORY_URI` for the same reason.
- A store does not record its policy, so give the commands that write the same `--policy` as your app.
- A hosted embedder is used only if you name it.
- Most commands read a vector store, and so refuse `memory://`, mem0 and Memory Bank.
- Results go to standard output, and progress, notes and errors to standard error. Tables cut a text at 300 characters
  and spell out its control codes; `--json` has it whole.
- A command that erases asks first, and needs `--yes` where there is no terminal."""

Function = ast.FunctionDef | ast.AsyncFunctionDef


def pages() -> dict[Path, str]:
    blocks = {"api.md": api_reference(), "cli.md": cli_reference()}
    return {DOCS / name: "\n\n".join(filter(None, [NOTICE, *page])) + "\n" for name, page in blocks.items()}


def api_reference() -> Iterator[str]:
    in_modules = [f"{module}.{name}" for module, names in IN_MODULES.items() for name in names.split()]
    found: dict[str, dict[str, Any]] = {title: {} for title in SECTIONS}
    for path in [*adk_memory.__all__, *RETURNED, *in_modules]:
        thing = pkgutil.resolve_name("{}:{}".format(*f"adk_memory.{path}".rsplit(".", 1)))
        home = thing.__module__.removeprefix("adk_memory.") + "."
        title = next(title for title, own in SECTIONS.items() if home.startswith(tuple(f"{each}." for each in own)))
        found[title][path] = thing
    yield from ["# API reference", API_OPENING]
    yield table(
        ["Section", "Names"], ([link(title), ", ".join(map(link_to_name, own))] for title, own in found.items())
    )
    for title, own in found.items():
        yield f"## {title}"
        for path, thing in own.items():
            module, _, name = path.rpartition(".")
            yield f"### `{name}`"
            if module:
                yield (
                    "Other calls return this, so you do not import it."
                    if path in RETURNED
                    else f"In `adk_memory.{module}`."
                )
            yield from describe_class(thing, path in RETURNED) if inspect.isclass(thing) else describe_function(thing)


def describe_function(function: Any) -> Iterator[str]:
    node = source_of(function)
    yield signature(node.name, node)
    yield from explained(function.__doc__)


def describe_class(cls: type, is_returned: bool) -> Iterator[str]:
    node = source_of(cls)
    # VectorMemory has most of its methods from a class that is not public.
    bases = [base for base in cls.__mro__[1:] if cls is adk_memory.VectorMemory and "adk_memory" in base.__module__]
    bases = [base for base in bases if not (base.__doc__ or "").startswith(INTERNAL)]
    methods: dict[str, list[Function]] = {}
    for each in (each for own in [node, *map(source_of, bases)] for each in own.body if isinstance(each, Function)):
        methods.setdefault(each.name, []).append(each)
    if "__init__" in methods and not (is_returned or issubclass(cls, Exception)):
        yield signature(cls.__name__, methods["__init__"][0])
    yield from explained(ast.get_docstring(node))
    if issubclass(cls, Enum):
        yield table(["Member", "Value", "Meaning"], ([name, value, doc] for name, _, value, doc in attributes(node)))
    elif is_dataclass(cls):
        yield table(["Field", "Type", "Default", "Meaning"], attributes(node))
    is_to_implement = inspect.isabstract(cls) or getattr(cls, "_is_protocol", False)
    for name, versions in methods.items():
        text = next(filter(None, map(ast.get_docstring, versions)), "")
        if not (LEFT_OUT.fullmatch(name) or text.startswith(INTERNAL)) and (text or is_to_implement):
            yield f"- `{call(versions[0])}`" + (f"\\\n{textwrap.indent(text, '  ')}" if text else "")


def explained(docstring: str | None) -> Iterator[str]:
    summary, _, arguments = inspect.cleandoc(docstring or "").partition("\n\nArgs:\n")
    yield summary
    if described := re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE):
        yield table(["Argument", "Meaning"], ([f"`{name}`", text] for name, text in described))


def source_of(thing: Any) -> Any:
    return AsCallersSeeIt(inspect.getmodule(thing)).visit(ast.parse(inspect.getsource(thing)).body[0])


class AsCallersSeeIt(ast.NodeTransformer):
    """Spells out constants and private aliases, and drops what only steers validation."""

    def __init__(self, module: Any) -> None:
        self.names = vars(module)
        body = ast.parse(inspect.getsource(module)).body
        for_type_checkers = [each for block in body if isinstance(block, ast.If) for each in block.body]
        assigned = [each for each in [*body, *for_type_checkers] if isinstance(each, ast.Assign)]
        self.aliases = {ast.unparse(each.targets[0]): each.value for each in assigned}

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id.isupper() and isinstance(value := self.names.get(node.id), int | float | str):
            return ast.Constant(value)
        is_private_alias = re.fullmatch(r"_[A-Z][a-z]\w*", node.id) and node.id in self.aliases
        return self.visit(self.aliases[node.id]) if is_private_alias else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        value = getattr(self.names.get(ast.unparse(node.value)), node.attr, None)
        return ast.Constant(value) if type(value) is int else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([kind, *_])) | ast.Subscript(
                ast.Name("SkipValidation"), kind
            ):
                return self.visit(kind)
        return self.generic_visit(node)


def attributes(node: ast.ClassDef | ast.Module) -> Iterator[list[str]]:
    """The name, type, value and docstring of each."""
    for each, after in zip_longest(node.body, node.body[1:]):
        if isinstance(each, ast.AnnAssign | ast.Assign):
            target, kind = (each.target, each.annotation) if isinstance(each, ast.AnnAssign) else (*each.targets, None)
            doc = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
            yield [*(text and f"`{text}`" for text in map(written, (target, kind, each.value))), doc]


def written(node: ast.expr | None) -> str:
    """A dataclass's `field(...)` is written as its default."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "field":
        given = {each.arg: each.value for each in node.keywords}
        if isinstance(factory := given.get("default_factory"), ast.Lambda):
            return written(factory.body)
        if factory:
            return {"list": "[]", "dict": "{}"}.get(name := written(factory), "" if name[0] == "_" else f"{name}()")
        return written(given.get("default"))
    return ast.unparse(node) if node else ""


def parameters(node: Function, *, typed: bool) -> Iterator[str]:
    def one(argument: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
        kind = f": {written(argument.annotation)}" if typed and argument.annotation else ""
        return stars + argument.arg + kind + (f"{' = ' if kind else '='}{written(default)}" if default else "")

    args = node.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(positional) - len(args.defaults)) + [*args.defaults]
    yield from (one(*each) for each in zip(positional, defaults, strict=True) if each[0].arg != "self")
    if args.vararg or args.kwonlyargs:
        yield one(args.vararg, stars="*") if args.vararg else "*"
    yield from map(one, args.kwonlyargs, args.kw_defaults)
    if args.kwarg:
        yield one(args.kwarg, stars="**")


def signature(name: str, node: Function) -> str:
    start = f"{'async ' * isinstance(node, ast.AsyncFunctionDef)}{name}("
    end = f") -> {written(node.returns)}" if node.returns and node.name != "__init__" else ")"
    listed = list(parameters(node, typed=True))
    if len(text := start + ", ".join(listed) + end) > 100:
        text = "\n".join([start, *(f"    {each}," for each in listed), end])
    return f"```py\n{text}\n```"


def call(method: Function) -> str:
    if "property" in map(ast.unparse, method.decorator_list):
        return f"{method.name}: {written(method.returns)}"
    start = "async " * isinstance(method, ast.AsyncFunctionDef) + method.name
    return f"{start}({', '.join(parameters(method, typed=False))}) -> {written(method.returns)}"


def cli_reference() -> Iterator[str]:
    modules = {name: import_module(f"adk_memory.cli.{module}") for name, (module, _) in COMMANDS.items()}
    arguments = {name: arguments_of(module) for name, module in modules.items()}
    uses = Counter(row(action) for own in arguments.values() for action in own if action.option_strings)
    shared = sorted(each for each, count in uses.items() if count > 3)
    yield from ["# Command-line reference", CLI_OPENING]
    yield table(["Command", "Use it to"], ([link(f"`{name}`"), summary] for name, (_, summary) in COMMANDS.items()))
    for name, own in arguments.items():
        needed = [spelled(action) for action in own if action.required or not action.option_strings]
        yield from [f"## `{name}`", f"```\n{' '.join(['adk-memory', name, *needed, '[OPTIONS]'])}\n```"]
        yield inspect.getdoc(modules[name]) or ""
        if rows := [row(action) for action in own if action.help and row(action) not in shared]:
            yield table(["Argument", "Meaning"], rows)
        if flags := [f"`{action.option_strings[-1]}`" for action in own if row(action) in shared]:
            yield f"It takes these [shared options](#shared-options): {', '.join(flags)}."
    yield from ["## Shared options", table(["Option", "Meaning"], shared), "## Exit codes"]
    codes = attributes(ast.parse(inspect.getsource(status)))
    yield table(["Code", "Meaning"], ([value, doc] for _, _, value, doc in codes))


def arguments_of(command: ModuleType) -> list[argparse.Action]:
    parser = argparse.ArgumentParser(add_help=False)
    command.add_arguments(parser)
    return [action for action in parser._actions if action.help != argparse.SUPPRESS]


def row(action: argparse.Action) -> tuple[str, str]:
    return f"`{spelled(action)}`", (action.help or "") % vars(action)


def spelled(action: argparse.Action) -> str:
    value = str(action.metavar or "|".join(action.choices or [action.dest.upper()]))
    value = {0: "", "?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}.get(action.nargs, value)
    return f"{', '.join(action.option_strings)} {value}".strip()


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    used = [column for column in range(len(header)) if any(row[column] for row in cells)]
    return "\n".join(f"| {' | '.join(row[n] for n in used)} |" for row in [header, ["---"] * len(header), *cells])


def link(title: str) -> str:
    return f"[{title}](#{re.sub(r'[^a-z0-9_ -]', '', title.lower()).replace(' ', '-')})"


def link_to_name(path: str) -> str:
    return link(f"`{path.rpartition('.')[2]}`")


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
