"""Tests of identifiers that carry a check digit. python-stdnum knows their formats."""

from functools import partial
from importlib import import_module

from ruledsl.functions.registry import builtin
from ruledsl.text.folding import fold

_LONGEST_IDENTIFIER = 100

# Only schemes whose tests do not depend on today's date.
_MODULES = {
    "bic": "bic",
    "cas": "casrn",
    "cusip": "cusip",
    "ean": "ean",
    "iban": "iban",
    "imei": "imei",
    "isbn": "isbn",
    "isin": "isin",
    "issn": "issn",
    "lei": "lei",
    "nhs": "gb.nhs",
    "routing": "us.rtn",
    "sedol": "gb.sedol",
}
_VAT_OUTSIDE_THE_EU = ("CH", "GB", "NO")


def _is_valid(module: str, text: str) -> bool:
    if len(text) > _LONGEST_IDENTIFIER:
        return False
    text = "".join(fold(text).split())
    try:
        return text.isascii() and text.isprintable() and bool(import_module(f"stdnum.{module}").is_valid(text))
    except (ValueError, LookupError):  # a few national schemes let these out on malformed numbers
        return False


for _name, _module in _MODULES.items():
    builtin(f"valid_{_name}", "text")(partial(_is_valid, _module))


@builtin("valid_luhn", "text")
def valid_luhn(text: str) -> bool:
    return _is_valid("luhn", fold(text).replace("-", ""))


@builtin("valid_vat", "text")
def valid_vat(text: str) -> bool:
    return _is_valid("vatin" if text.lstrip()[:2].upper() in _VAT_OUTSIDE_THE_EU else "eu.vat", text)
