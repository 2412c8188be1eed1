"""Write the reference pages of the commands and the Python API from their help and docstrings.

Run `python docs/generate.py` after changing either. A test fails while the pages are stale.
"""

import importlib
import inspect
import re
import tempfile
import textwrap
from collections import defaultdict
from pathlib import Path

import typer

import newsgraph
from newsgraph.cli import app

REFERENCE = Path(__file__).parent / "reference"
NOTICE = "<!-- Written by docs/generate.py. Edit the help or the docstring, and run it again. -->"
MODULES = {
    "functions": ("newsgraph", None),
    "names": ("newsgraph.names", None),
    "tagger": ("newsgraph.ingest.tagger", ["load_tagger"]),
    "demo": ("newsgraph.demo", ["sample_articles"]),
}


def page(title, *parts):
    return "\n\n".join([NOTICE, f"# {title}", *filter(None, parts)]) + "\n"


def fenced(language, lines):
    return f"```{language}\n{textwrap.dedent(lines).rstrip()}\n```\n"


def markdown(docstring):
    """Turn a Google-style docstring or a command's help into Markdown."""
    text = re.sub(r":\w+:`~?([^`]+)`", r"`\1`", inspect.cleandoc(docstring or "")).replace("``", "`")
    text = re.sub(r"\x08\n((?:.+\n?)+)", lambda lines: fenced("sh", lines[1]), text)  # Click's verbatim mark
    text = re.sub(r"(?m)^( *>>> .*\n?(?:.+\n?)*)", lambda lines: fenced("pycon", lines[1]), text)

    def listed(section):
        body = re.sub(r"\n +", " ", textwrap.dedent(section[2]))
        return f"{section[1]}:\n\n" + re.sub(r"(?m)^([\w*, ]+): ", r"- `\1`: ", body)

    return re.sub(r"(?m)^(Args|Attributes|Returns|Raises):\n((?: +.*\n?)+)", listed, text).rstrip()


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def parameter_row(parameter):
    if parameter.param_type_name == "argument":
        shown = (parameter.metavar or parameter.name).upper()
    else:
        shown = ", ".join([*parameter.opts, *parameter.secondary_opts])
        shown += "" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}"
    meaning = parameter.help
    if parameter.required:
        meaning += " [required]"
    elif parameter.default not in (None, False, (), "") and "[default" not in meaning:
        meaning += f" [default: {parameter.default}]"
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{shown}`", meaning)) + " |"


def option_table(rows):
    return rows and "\n".join(["| Argument or option | Meaning |", "|---|---|", *rows])


def slice_options(every):
    """The rows that would stand in many tables, by the heading under which the index gives them once."""
    rows = {
        name: [parameter_row(one) for one in every[name].params] for name in ("people", "ties", "timeline")
    }
    shared = [
        row for row in rows["ties"] if row in rows["timeline"] and not re.match(r".*--(store|output)", row)
    ]
    choosing = [row for row in shared if row in rows["people"]]
    return {"choosing articles": choosing, "counting": [row for row in shared if row not in choosing]}


def command_pages():
    """One page for each module of the command line, and an index."""
    groups = defaultdict(dict)
    every = dict(commands(typer.main.get_command(app)))
    shared = slice_options(every)
    for name, command in every.items():
        groups[inspect.getmodule(inspect.unwrap(command.callback))][name] = command
    index = []
    for module, members in groups.items():
        file = module.__name__.rpartition(".")[2] + ".md"
        sections = []
        for name, command in members.items():
            rows = list(map(parameter_row, command.params))
            taken = [topic for topic, those in shared.items() if set(those) <= set(rows)]
            rows = [row for row in rows if not any(row in shared[topic] for topic in taken)]
            links = " and for ".join(
                f"[{topic}](README.md#options-for-{topic.replace(' ', '-')})" for topic in taken
            )
            also = links and f"It also takes the options for {links}."
            sections += [f"## newsgraph {name}", markdown(command.help), option_table(rows), also]
            index.append(f"| [`{name}`]({file}#newsgraph-{name.replace(' ', '-')}) | {command.short_help} |")
        yield f"commands/{file}", page(", ".join(members), *sections)
    introduction = "`newsgraph COMMAND --help` prints the same text, and `newsgraph --version` the version."
    table = "\n".join(["| Command | Does |\n|---|---|", *index])
    options = [f"## Options for {topic}\n\n{option_table(rows)}" for topic, rows in shared.items()]
    yield "commands/README.md", page("Commands", introduction, table, *options)


def member_section(owner, prefix, name):
    member = inspect.getattr_static(type(owner), name, None)
    if not isinstance(member, property):
        member = getattr(owner, name)
    call = f"{prefix}.{name}"
    if inspect.isroutine(member):
        signature = inspect.signature(member)
        bare = [one.replace(annotation=one.empty) for one in signature.parameters.values()]
        call += str(inspect.Signature(bare))
        if isinstance(signature.return_annotation, str):
            call += f" -> {signature.return_annotation}"
    documented = callable(member) or isinstance(member, property)
    text = markdown(member.__doc__) if documented else ""
    return f"## {name}\n\n```text\n{call}\n```\n\n{text}".rstrip()


def api_pages():
    """One page for each public object or module, and an index."""
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(Path(folder, "empty.db")) as news:
        subjects = {
            "store": ("news = newsgraph.open()", "news", news, None),
            "slice": ("part = news.slice()", "part", news.slice(), None),
        }
        for file, (path, names) in MODULES.items():
            module = importlib.import_module(path)
            subjects[file] = (path, path, module, names or module.__all__)
        index = []
        for file, (title, prefix, owner, names) in subjects.items():
            public = sorted(names or (name for name in dir(owner) if not name.startswith("_")))
            sections = [member_section(owner, prefix, name) for name in public]
            index.append(f"- [`{title}`]({file}.md)")
            yield f"python/{file}.md", page(f"`{title}`", markdown(owner.__doc__), *sections)
    yield "python/README.md", page("The Python API", "\n".join(index))


def pages():
    return {REFERENCE / name: text for name, text in (*command_pages(), *api_pages())}


def written():
    return {path: path.read_text(encoding="utf-8") for path in REFERENCE.glob("*/*.md")}


if __name__ == "__main__":
    fresh = pages()
    for path in written():
        path.unlink()
    for path, text in fresh.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
