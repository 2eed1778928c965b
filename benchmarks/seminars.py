"""Scores and times the methods of `ruledsl learn` on the CMU seminar announcements.

    python benchmarks/seminars.py POSTS [--only table|aside|cost] [--folds N] [--methods NAME,...]

Every fourth post, in the order of their names, is kept aside. The table is cross-validated on the others.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import print_header, print_row

import ruledsl
from ruledsl.evaluate.gold import read_gold
from ruledsl.learn import learn

FIELDS = ["speaker", "location", "stime", "etime"]
METHODS = ["best", "bwi", "lp2", "whisk", "rapier"]
# Feldman and Sanger, The Text Mining Handbook, section VI.6.4.
PUBLISHED = {
    "bwi": [67.7, 76.7, 99.6, 93.9],
    "lp2": [77.6, 75.0, 99.0, 95.5],
    "whisk": [18.3, 66.4, 92.6, 86.0],
    "hmm": [76.6, 78.6, 98.5, 62.1],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("posts", type=Path, help="the folder of tagged posts, or the one above it")
    parser.add_argument("--only", choices=["table", "aside", "cost"])
    parser.add_argument("--folds", type=int, default=2)
    parser.add_argument("--methods", type=lambda names: names.split(","), default=METHODS)
    arguments = parser.parse_args()
    folder = arguments.posts / "posts" if (arguments.posts / "posts").is_dir() else arguments.posts
    posts = sorted(path for path in folder.iterdir() if path.suffix == ".txt")
    working = [post for number, post in enumerate(posts) if number % 4 != 3]
    if arguments.only in (None, "table"):
        print_table(working, arguments.methods, arguments.folds)
    if arguments.only in (None, "aside"):
        print_aside(working, posts[3::4])
    if arguments.only in (None, "cost"):
        print_cost(posts)


def print_table(posts, methods, folds):
    print(f"F1 over {folds} folds of {len(posts)} posts:\n")
    print_header("Method", "Counting", *FIELDS)
    shuffled = random.Random(0).sample(posts, len(posts))
    for method in methods:
        results, gold = [], []
        for fold in range(folds):
            held_out = shuffled[fold::folds]
            rules = learn(sorted(set(posts) - set(held_out)), method=method).ruleset
            gold += (read := labels_of(held_out))
            results += [rules.process(each.as_document()) for each in read]
        print_countings(method, results, gold)
        if method in PUBLISHED:
            print_figures(method, "published", PUBLISHED[method])
    print_figures("hmm", "published", PUBLISHED["hmm"])


def print_aside(working, aside):
    learned, gold = learn(working), labels_of(aside)
    rules = learned.ruleset
    start = time.process_time()
    results = [rules.process(each.as_document()) for each in gold]
    speed = len(gold) / (time.process_time() - start)
    print(f"\nF1 on the {len(aside)} posts kept aside ({learned.summary}; they read {speed:.0f} posts a second):\n")
    print_header("Method", "Counting", *FIELDS)
    print_countings("best", results, gold)


def print_cost(posts):
    print("\n`ruledsl learn`, by the default method:\n")
    print_header("Posts", "CPU seconds", "Peak MB", "Lines of rules")
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            folder, output = Path(name, "posts"), Path(name, "learned.rules")
            folder.mkdir()
            for copy in range(copies):
                for post in posts:
                    shutil.copy(post, folder / f"{copy}-{post.name}")
            child = subprocess.Popen([sys.executable, "-m", "ruledsl", "learn", "-q", folder, "-o", output])
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit("learning failed")
            figures = [copies * len(posts), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]
            print_row([f"{each:,.0f}" for each in [*figures, output.read_text().count("\n")]])


def labels_of(posts):
    return [each for post in posts for each in read_gold(post)]


def print_countings(method, results, gold):
    for counting, once in (("every occurrence", False), ("each value once a post", True)):
        scores = ruledsl.score(results, gold, once=once, mistakes=False)
        print_figures(method, counting, [scores.annotations[field].f1 for field in FIELDS])
    print_figures(method, "one answer a post", [one_answer_f1(results, gold, field) for field in FIELDS])


def one_answer_f1(results, gold, field):
    """A post's answer is its most confident, or else its first, and is right if any label of the field has its text."""
    right = answered = asked = 0
    for result, post in zip(results, gold, strict=True):
        wanted = {plain(post.text[span.start : span.end]) for span in post.spans if span.type == field}
        found = [each for each in result.annotations if each.type == field]
        asked, answered = asked + bool(wanted), answered + bool(found)
        if found:
            right += plain(max(found, key=lambda each: each.features.get("confidence", 0)).text) in wanted
    return 200 * right / (answered + asked)


def plain(text):
    return " ".join(text.lower().split())


def print_figures(method, counting, figures):
    print_row([method, counting, *[f"{each:.1f}" for each in figures]])
    sys.stdout.flush()


if __name__ == "__main__":
    main()
