"""A ruleset's diagnostics, with each faulty file's errors also shown where the file is named."""

from __future__ import annotations

from functools import lru_cache

from ruledsl.diagnostics import Diagnostic, Label
from ruledsl.editing.index import index_of
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.session import Build


@lru_cache(maxsize=4)
def faults_of(build: Build) -> list[Diagnostic]:
    errors = [each for each in build.diagnostics if each.severity == "error"]
    if all(each.at.source is next(iter(build.sources.values()), None) for each in errors):  # in the main file
        return build.diagnostics
    index = index_of(build)
    links = {
        name: [each for each in occurrences_in(index, name) if each.symbol.kind == "file"]
        for name in index.rule_files()
        if name in build.own_files or any(each.at.source.name not in build.own_files for each in errors)
    }
    relayed = []
    for link in (link for name in links if name in build.own_files for link in links[name]):
        reached = [link.symbol.name]
        for name in reached:
            reached += {each.symbol.name for each in links.get(name, [])}.difference(reached)
        inside = [each for each in errors if each.at.source.name in reached and each.at.source is not link.at.source]
        if inside:
            first, count = inside[0], f"{len(inside)} errors, the first" if len(inside) > 1 else "an error"
            message = f"{link.at.text} has {count} at {first.at.source.name}:{first.at.line}: {first.message}"
            related = tuple(Label(each.at, each.message) for each in inside[:10])
            relayed.append(Diagnostic("error", first.code, message, link.at, "mend it there", related))
    return [*build.diagnostics, *relayed]
