"""Writes the manual pages from what the programs print for --help.

Usage: manuals.py FOLDER VERSION DATA-FOLDER PROGRAM...
"""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

SUMMARIES = {
    "adit": "the window of a workbench for data mining",
    "adit-cli": "find maps, clusters and classifiers in a table, from a script",
    "adit-worker": "run a job of Adit's on a device, or as a rank of a cluster",
    "adit-emulator": "run a job of Adit's on an emulated Parallella",
}

FILES = {
    "{data}/adit/samples/": "The tables that the examples use.",
    "{data}/adit/epiphany/": "The sources to build on a Parallella.",
    "{data}/doc/adit/manual/": "The whole manual.",
    "~/.config/adit/": "Settings, and the profiles of clusters and boards.",
    "~/.cache/adit/checkpoints/": "The state of runs on ranks that have not finished.",
}

USAGE = re.compile(r"Usage:(.*?)\n\n", re.S)
HEADING = re.compile(r"([^ ].*):\n")
TERM = re.compile(r"  (\S.*)\n((?: {6}.*\n)+)|  (-.*?)  +(.*)\n")  # the second is GLib's layout
EXAMPLE = re.compile(r"  (\S.*)\n((?: {4}\S.*\n)+)")
STATUSES = re.compile(r"Exit status: (.*)")


def ask(program: Path, *command: str) -> str:
    """The help in English. A program that only Adit starts gives it as for bad usage."""
    answer = subprocess.run(
        [program.name, *command, "--help"],
        executable=program.absolute(),
        env=os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "", "ASAN_OPTIONS": "detect_leaks=0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if answer.returncode != 0 and (command or answer.returncode != 2):
        sys.exit(f"{' '.join(answer.args)} has failed: {answer.stderr}")
    return (answer.stdout or answer.stderr).strip() + "\n"


def escape(text: str) -> str:
    """One line of roff that prints the words of `text`, and that is no request."""
    words = " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    words = re.sub(r"[^ -~]", lambda letter: rf"\[u{ord(letter[0]):04X}]", words)
    return r"\&" * words.startswith(".") + words


def define(term: str, text: str) -> list[str]:
    name, space, rest = term.partition(" ")
    rest = escape(rest).replace("|", r"|\:")
    return [".TP", rf"\fB{escape(name)}\fR{space}{rest}", escape(text)]


def convert_block(block: str) -> list[str]:
    """A block lies between empty lines."""
    roff = []
    if statuses := STATUSES.match(block):
        return [".SH EXIT STATUS", escape(block[statuses.start(1) :])]
    if heading := HEADING.match(block):
        roff.append(f".SH {escape(heading[1].upper())}")
        block = block[heading.end() :]
    while block:
        if part := TERM.match(block):
            roff += define(part[1] or part[3], part[2] or part[4])
        elif part := EXAMPLE.match(block):
            roff += [".TP", escape(part[1]), rf"\fB{escape(part[2])}\fR"]
        else:
            return roff + ([] if roff else [".PP"]) + [escape(block)]
        block = block[part.end() :]
    return roff


def convert(name: str, summary: str, text: str) -> list[str]:
    usage = USAGE.match(text)
    blocks = text[usage.end() if usage else 0 :].rstrip().split("\n\n")
    roff = [".nh", ".ad l", ".SH NAME", rf"{name} \- {escape(summary)}"]
    if usage:
        roff += [".SH SYNOPSIS", "\n.br\n".join(map(escape, usage[1].strip().splitlines()))]
    if not HEADING.match(blocks[0] + "\n"):
        roff += [".SH DESCRIPTION", escape(blocks.pop(0))]
    return roff + [line for block in blocks for line in convert_block(block + "\n")]


def list_commands(text: str) -> dict[str, str]:
    """Each command with its first sentence."""
    block = text.partition("\nCommands:\n")[2].partition("\n\n")[0] + "\n"
    return {
        term[1].split()[0]: textwrap.dedent(term[2]).replace("\n", " ").split(". ")[0]
        for term in TERM.finditer(block)
    }


def main(folder: Path, version: str, data: str, programs: list[Path]) -> None:
    files = [".SH FILES"]
    for path, text in FILES.items():
        files += define(path.format(data=data), text)

    def write(name: str, summary: str, text: str, others: list[str]) -> None:
        title = f'.TH {name.upper()} 1 "" "Adit {version}" "User Commands"'
        links = [".SH SEE ALSO", ",\n".join(f".BR {escape(other)} (1)" for other in others)]
        lines = [title, *convert(name, summary, text), *files, *links, ""]
        (folder / f"{name}.1").write_text("\n".join(lines), encoding="ascii")

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for program in programs:
        text = ask(program)
        others = [other.name for other in programs if other != program]
        for command, summary in list_commands(text).items():
            others.append(f"{program.name}-{command}")
            write(
                others[-1], summary[0].lower() + summary[1:], ask(program, command), [program.name]
            )
        write(program.name, SUMMARIES[program.name], text, others)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], [Path(path) for path in sys.argv[4:]])
