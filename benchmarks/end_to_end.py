"""A whole ruleset through the command line and the API, beside spaCy's blank pipeline, which only tokenizes."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from measure import count_tokens, first_pass, print_header, print_row, process_cost, read_texts

import ruledsl

PEER = """
import gzip, json, sys, spacy
nlp, path = spacy.blank("en"), sys.argv[1]
with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
    for _ in nlp.pipe(json.loads(line)["text"] for line in lines) if ".jsonl" in path else [nlp(lines.read())]:
        pass
"""


def each_text(texts: list[str], function: Any) -> None:
    for text in texts:
        function(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a JSONL file, gzipped or not")
    parser.add_argument("--rules", default="business")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    import spacy

    texts, rules = read_texts(options.corpus), ruledsl.load(options.rules)
    tokens = count_tokens(texts)
    print(f"{len(texts):,} documents, {tokens:,} tokens, spaCy {spacy.about.__version__}")
    print_header("Job", "Seconds", "Peak MB", "spaCy, seconds", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        compiled, story = os.path.join(folder, "rules.rulec"), os.path.join(folder, "story.txt")
        rules.save(compiled)
        Path(story).write_text(sorted(texts, key=len)[len(texts) // 2], encoding="utf-8")
        for name, path, jobs in [("one story", story, 1), *[("the corpus", options.corpus, n) for n in (1, 2)]]:
            ours, peak = process_cost(["-m", "ruledsl", "run", compiled, path, f"--jobs={jobs}"], options.repeats)
            theirs, _ = process_cost(["-c", PEER, path], options.repeats)
            label = f"`run`, {name}" + ", `--jobs 2`" * (jobs > 1)
            print_row([label, f"{ours:.2f}", peak, f"{theirs:.2f}", f"{theirs / ours:.1f}x"])
    work, nlp = partial(each_text, texts), spacy.blank("en")
    work(rules.extract)
    work(nlp)
    loaders = {
        "first pass": (lambda: ruledsl.load(rules.to_bytes()).extract, lambda: spacy.blank("en")),
        "warm": (lambda: rules.extract, lambda: nlp),
    }
    for name, pair in loaders.items():
        ours, theirs = (first_pass(load, work, options.repeats)[0] for load in pair)
        print_row([f"`extract`, the corpus, {name}", f"{ours:.2f}", "", f"{theirs:.2f}", f"{theirs / ours:.1f}x"])


if __name__ == "__main__":
    main()
