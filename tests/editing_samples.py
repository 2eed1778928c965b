"""A small ruleset in several files that has every kind of name."""

FILES = {
    "main.rules": """\
use "parts/names.rules"
use "deals.rules"

private define Gap = "quietly"
extend @Firm { "Wren" }
extend phase naming { rule spare: "Owl" Gap -> Company }
disable naming.loud
hidden rival

test "a deal" {
  text "Acme buys Lark for 5 euros. Acme buys Lark."
  expect Company{land = "uk"} "Acme"
  expect Deal{buyer = "Acme", price = Price{amount = 5}, stage = DONE}
  expect owns("Acme", "Lark")
}
""",
    "parts/names.rules": """\
# Firms that we follow.
gazetteer @Firm from "firms.csv"
private define Gap = "the"
define Maybe<x> = [Gap] x
define Sum = amount:Number "euros"

phase naming {
  rule firm: Maybe<f:@Firm> -> Company{land = f.land}
  rule loud: UpperWord -> Company
}
""",
    "parts/firms.csv": "name,land\nAcme,uk\nLark,fr\n",
    "deals.rules": """\
template Price { amount: number }
template Deal {
  buyer: Company required
  target: Company
  price: Price
  stage: one of OPEN, DONE default OPEN
}

phase deals each {
  rule buys: buyer:Company "buys" t:Company ["for" Sum] where t.type = "Company", lower(t) != "x"
    -> Deal{buyer, target = t, price = Price{amount}, stage = DONE}
  rule pays: Sum where amount.value > 1 -> paid(amount)
  rule meets: buyer:Company "meets" t:Company -> rival(buyer, t)
}

merge Deal on buyer by probability { "same target" = 3 }

infer {
  owns(A, B) :- Deal{buyer = A, target = B}, not rival(A, B).
  dear(A) :- D: Deal{buyer = A, price = P}, P.amount > 3, D.stage = "DONE".
  tally(N, M) :- N = count { X : owns(X, _) }, M = count { X : paid(X) }.
}

form Deal { "BUYER" = buyer  "PRICE" = price.amount unless stage = OPEN }
""",
}


def write_files(folder, files=FILES):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def offset_of(text, marked):
    """Of the `|` in an excerpt of the text."""
    return text.index(marked.replace("|", "")) + marked.index("|")
