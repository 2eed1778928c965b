"""A small project for the workbench's searches, changes and scores."""

RULES = """\
gazetteer @Post from "posts.txt"
template Job { person: Person  post: text }
phase names {
  rule person: CapitalizedWord CapitalizedWord -> Person
}
phase jobs {
  rule hired: who:Person "was" "named" post:@Post -> Job{person = who, post = post}
}
"""
EDITED = RULES.replace('"named"', '("named" | "made")')
TEXTS = ["😀 Ana Reyes was named treasurer.", "Then, Omar Haddad was made chairman in New York.", "Mr Kai Lund left."]


def person(number, name):
    start = TEXTS[number].index(name)
    return {"type": "Person", "start": start, "end": start + len(name)}


def record(number, name, post=None):
    templates = [{"type": "Job", "slots": {"person": name, "post": post}}] if post else []
    return {"id": f"d{number}", "text": TEXTS[number], "annotations": [person(number, name)], "templates": templates}


GOLD = [record(0, "Ana Reyes", "treasurer"), record(1, "Omar Haddad", "chairman"), record(2, "Kai Lund")]
