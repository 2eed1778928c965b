"""Takes a corpus through a ruleset and a writer, to a stream or, in a way that can be resumed, to a file."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ruledsl.cli.corpus import Corpus
from ruledsl.cli.terminal import say
from ruledsl.debugging.profile import Profile, profiled
from ruledsl.documents import Document, Unread
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.journal import START_AGAIN, Entry, Journal, checksum_of, journal_path, open_journal
from ruledsl.formats.writers.base import PackedWriter, Writer, WriterOptions
from ruledsl.formats.writers.destination import check_file, write_file, write_stream
from ruledsl.ruleset import Ruleset
from ruledsl.version import __version__
from ruledsl.wording import counted


class _Task(msgspec.Struct):
    """Formats in the worker too, so that little but bytes comes back."""

    rules: Ruleset
    writer: Writer
    options: WriterOptions
    is_profiled: bool
    is_resumable: bool = False

    def __call__(self, document: Document) -> tuple[Entry, Profile | None]:
        result, profile = profiled(self.rules, document) if self.is_profiled else (self.rules.process(document), None)
        entry = Entry(
            checksum_of(document) if self.is_resumable else 0,
            self.writer.render(document, result),
            len(result.annotations),
            len(result.facts),
            len(result.templates),
            result.dropped_templates,
            result.unfit_values,
            self.writer.left_out(result),
            kept=self.options.kept_in(document.metadata) if self.options.keep else (),
        )
        return entry, profile


class Batch:
    def __init__(
        self, rules: Ruleset, writer: Writer, options: WriterOptions, corpus: Corpus, jobs: int, is_profiled: bool
    ) -> None:
        self.profile = Profile.blank(rules.program)
        self.kept: set[str] = set()
        self._task = _Task(rules, writer, options, is_profiled)
        self._writer = writer
        self._corpus = corpus
        self._jobs = jobs
        self._totals = Entry()
        self._resumed = 0

    def to_standard_output(self, is_live: bool) -> None:
        if isinstance(self._writer, PackedWriter):
            raise UsageError("this format cannot go to standard output: say where to write it with -o")
        write_stream(self._writer, self._pieces(), sys.stdout.buffer, is_live)

    def to_file(self, output: Path, form: str, resumes: bool) -> None:
        """`form` stands for all the options that shape the output. It is left as it was if every document fails."""
        check_file(self._writer, output)
        is_device_or_pipe = output.exists() and not output.is_file()
        if is_device_or_pipe and not isinstance(self._writer, PackedWriter):
            write_file(self._writer, self._pieces(), output)
            return
        self._task.is_resumable = True
        with open_journal(output) as journal:
            self._begin(journal, output, form, resumes)
            try:
                for entry in self._entries():
                    journal.add(entry)
                if self._corpus.done or not self._corpus.failures:
                    write_file(self._writer, (entry.piece for entry in journal.entries() if not entry.failure), output)
            except KeyboardInterrupt:
                if self._corpus.done:
                    kept = f"the results so far are kept in {journal_path(output).name}"
                    say("note", f"{kept}; the same command with --resume goes on from there")
                raise

    def summary(self, seconds: float) -> str:
        totals = self._totals
        documents = counted(self._corpus.done, "document") + f" ({self._resumed:,} resumed)" * bool(self._resumed)
        found = {"annotation": totals.annotations, "fact": totals.facts, "template": totals.templates}
        parts = [f"{documents} in {seconds:.2f} s: {', '.join(counted(count, noun) for noun, count in found.items())}"]
        parts += [f"{counted(totals.dropped, 'template')} dropped for lack of a required slot"] * bool(totals.dropped)
        parts += [f"{counted(totals.unfit, 'value')} left out for not fitting a slot's type"] * bool(totals.unfit)
        if totals.left_out:
            parts.append(f"{counted(totals.left_out, 'annotation')} left out, as this format cannot show overlaps")
        return "; ".join(parts)

    def _begin(self, journal: Journal, output: Path, form: str, resumes: bool) -> None:
        settings = {
            "another release of ruledsl": __version__,
            "other rules": hashlib.sha256(msgspec.msgpack.encode(self._task.rules.program)).hexdigest(),
            "another format": form,
        }
        if journal.begin(settings, resumes) != resumes:
            why = "there is no interrupted run to resume" if resumes else "--resume was not given"
            say("note", f"{why}, so {output} is written from the start")
        for entry in journal.entries():
            item = next(self._corpus.documents, None)
            item = item.read() if isinstance(item, Unread) else item
            if item is None or not entry.is_of(item):
                where = "its end" if item is None else item.label() if isinstance(item, Document) else f"({item})"
                raise UsageError(f"cannot resume: the input has changed, at {where}. {START_AGAIN}")
            if entry.failure:
                self._corpus.fail(entry.failure)
            else:
                self._corpus.done += 1
                self._count(entry)
        self._resumed = self._corpus.done

    def _pieces(self) -> Iterator[bytes]:
        return (entry.piece for entry in self._entries() if not entry.failure)

    def _entries(self) -> Iterator[Entry]:
        for outcome in self._corpus.attempts(self._task, self._jobs):
            if isinstance(outcome, DocumentError):
                yield Entry(failure=str(outcome).encode(errors="replace").decode())
                continue
            entry, profile = outcome
            self._count(entry)
            if profile:
                self.profile.add(profile)
            yield entry

    def _count(self, entry: Entry) -> None:
        totals = self._totals
        totals.annotations += entry.annotations
        totals.facts += entry.facts
        totals.templates += entry.templates
        totals.dropped += entry.dropped
        totals.unfit += entry.unfit
        totals.left_out += entry.left_out
        self.kept.update(entry.kept)
