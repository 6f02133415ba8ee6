"""The public surface of the Java and C# packages, the command and the op schemas."""

import re
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def java() -> Iterator[str]:
    for jar in ("build/java/skiff.jar", "build/spark/skiff-spark.jar"):
        files = [name for name in zipfile.ZipFile(jar).namelist() if name.endswith(".class")]
        text = output("javap", "-protected", "-cp", jar, *(x.removesuffix(".class") for x in files))
        for head, body in re.findall(r"^(public .*) \{\n((?:  .*\n)*)", text, re.MULTILINE):
            yield head
            owner = re.findall(r"dev\.skiff[\w.$]*", head)[0]
            yield from (f"{owner}: {line.strip()}" for line in body.splitlines())


def csharp() -> list[str]:
    tests = "build/csharp/Skiff.Tests.dll"
    return output("dotnet", tests, "--call", "Surface", "Print").splitlines()


def command() -> Iterator[str]:
    overview = output("build/bin/skiff", "--help")
    for name in [
        "",
        *re.findall(r"^  (\w+) ", overview.lower().partition("subcommands:")[2], re.MULTILINE),
    ]:
        usage = output("build/bin/skiff", *name.split(), "--help")
        for short, long in re.findall(r"^ {2,10}(?:(-\w), *)?(--[\w-]+)", usage, re.MULTILINE):
            yield from (" ".join(["skiff", *name.split(), flag]) for flag in (short, long) if flag)


def schema() -> Iterator[str]:
    text = re.sub(r"//.*", "", Path("schema/op_def.proto").read_text())
    scopes: list[str] = []
    for opened, closed, field in re.findall(r"(\w+) \{|(\})|(\w[\w. ]* = \d+)", text):
        if field:
            yield f"{'.'.join(scopes)}: {field}"
        scopes = [*scopes, opened] if opened else scopes[:-1] if closed else scopes
