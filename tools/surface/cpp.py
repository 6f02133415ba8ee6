"""The public declarations in C and C++ headers, from Clang's syntax tree."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

type Node = dict[str, Any]

FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}
SCOPES = {"NamespaceDecl", "CXXRecordDecl", "EnumDecl"}
TEMPLATES = {"FunctionTemplateDecl", "ClassTemplateDecl", "TypeAliasTemplateDecl"}
# Their order matters: to initialisers, and to programs that are already compiled.
HIDDEN = "skiff::internal"
ORDERED = {"FieldDecl", "EnumConstantDecl"}


def declarations(clang: Sequence[str], headers: Sequence[str], prefix: str) -> Iterator[str]:
    """Those at the top level whose names start with `prefix`, and all that is public in them."""
    language = ["-xc++", "-std=c++20", "-fsyntax-only", "-Icore/include", "-Igenerated/include"]
    dump = subprocess.check_output(
        [*clang, *language, "-Xclang", "-ast-dump=json", f"-Xclang=-ast-dump-filter={prefix}", "-"],
        input="".join(f'#include "skiff/{header}"\n' for header in headers),
        text=True,
    )
    for node in json.loads("[" + dump.replace("\n}\n{", "\n},\n{") + "]"):
        # Clang's filter also matches the paths of unnamed types.
        if node.get("name", "").startswith(prefix):
            yield from described(node, "")


def described(node: Node, scope: str) -> Iterator[str]:
    kind, inner = node["kind"], node.get("inner", [])
    name = scope + node.get("name", "")
    if node.get("isImplicit") or node.get("explicitlyDeleted") or name == HIDDEN:
        return
    if kind in TEMPLATES or kind == "FriendDecl":
        # What follows the first declaration is its instantiations.
        for first in [
            x for x in inner if x["kind"].endswith("Decl") and "Template" not in x["kind"]
        ][:1]:
            yield from described(first, scope)
    elif kind in FUNCTIONS:
        signature = f"{name} {node['type']['qualType']}"
        yield signature
        parameters = [child for child in inner if child["kind"] == "ParmVarDecl"]
        if defaults := [i for i, parameter in enumerate(parameters) if "init" in parameter]:
            yield f"{signature}, given {defaults[0]}"
    elif kind in SCOPES and inner:
        yield name
        for base in node.get("bases", []):
            yield f"{name} is a {base['type']['qualType']}"
        yield from members(node, name)
    elif kind in ("VarDecl", "TypeAliasDecl", "TypedefDecl", "ConceptDecl"):
        yield f"{name} {node.get('type', {}).get('qualType', '')}".strip()


def members(node: Node, name: str) -> Iterator[str]:
    is_public, position = node.get("tagUsed") != "class", 0
    for member in node["inner"]:
        if member["kind"] == "AccessSpecDecl":
            is_public = member["access"] != "private"
        elif is_public and member["kind"] in ORDERED:
            yield f"{name} #{position:02} {member['name']} {member['type']['qualType']}"
            position += 1
        elif is_public:
            yield from described(member, f"{name}::")
