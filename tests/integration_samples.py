"""Rules and texts for the tests of pandas and Spark."""

SOURCE = r"""
function checked(code)
input Person
template Payment { payer: Person  amount: number  day: text  codes: many text }
phase codes { rule code: c:/[A-Z]\d+/ where checked(c) -> Code{size = length(c)} }
phase payments {
  rule paid: p:Person? "paid" "$" n:Number c:Code? "today"?
    -> Payment{payer = p, amount = n.value, day = resolve_date("today", document.date), codes = c}, paid(n.value, "USD")
}
"""

TEXTS = ["Ines paid $1,200 B52 today.", "Nothing here.", "😀 They paid $2.5 and paid $7 C3.", ""]
FAILING = "It paid $1 X0."


def functions():
    def checked(code):  # local, so that Spark sends its code and not its name
        if code == "X0":
            raise ValueError("no such code")
        return True

    return {"checked": checked}
