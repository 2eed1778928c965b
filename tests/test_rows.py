import json
import pickle

import pytest

import ruledsl
from ruledsl.formats.arrow import arrow_batch, arrow_schema
from ruledsl.formats.rows import TABLES, table_of

RULES = ruledsl.compile("""
template Order { template: text  size: number  Size: text  size_start: text  items: many text  part: Part }
template Part { items: number }
phase names { rule name: n:TitleWord -> Name{length = n.end - n.start} }
phase orders {
  rule order: n:Name "wants" s:Number (i:LowerWord)+
    -> Order{template = n, size = s, items = i, part = Part{items = s}}, wants(n, s.value), seen(n)
}
""")


def records(name, result):
    table = table_of(RULES.program, name)
    return arrow_batch(table.columns, table.rows(result)).to_pylist()


def test_slots_get_columns_that_clash_with_nothing():
    names = [column.name for column in table_of(RULES.program).columns]
    assert len({name.casefold() for name in names}) == len(names)
    assert names[:9] == [
        "document_id",
        "template",
        "template_id",
        "template_2",
        "size",
        "Size_2",
        "size_start",
        "items",
        "part",
    ]


def test_templates_of_all_types_share_a_table():
    part, order = records("templates", RULES.extract("Ana wants 3 red pens", id=7))
    assert (order["document_id"], order["template"], order["template_2"], order["size"]) == ("7", "Order", "Ana", 3)
    assert (order["items"], order["items_start"], order["items_end"]) == (["red", "pens"], [12, 16], [15, 20])
    assert (order["size_start"], order["size_start_2"], order["exact_numbers"]) == (None, 10, None)
    assert (order["part"], part["template_id"], part["items"]) == ("Part-1", "Part-1", ["3"])


@pytest.mark.parametrize("number", [2**53 + 1, 10**25 + 1])
def test_an_integer_too_long_for_a_double_is_kept(number):
    result = RULES.extract(f"Ana wants {number} pens")
    [part] = records("Part", result)
    assert (part["items"], json.loads(part["exact_numbers"])) == (float(number), {"items": number})
    assert [(fact["arg1"], fact["arg2"]) for fact in records("facts", result)] == [("Ana", str(number)), ("Ana", None)]


def test_half_a_surrogate_pair_is_replaced():
    [name] = records("annotations", RULES.extract("Ana", id="a\udc80\0"))
    assert (name["document_id"], name["features"]) == ("a\ufffd\0", '{"length":3}')


@pytest.mark.parametrize("name", [*TABLES, "Order"])
def test_a_table_pickles_and_has_its_schema_without_rows(name):
    table = pickle.loads(pickle.dumps(table_of(RULES.program, name)))
    assert arrow_batch(table.columns, []).schema == arrow_schema(table.columns)


def test_an_unknown_table_lists_the_known():
    with pytest.raises(ruledsl.UsageError, match="documents, Order, Part"):
        table_of(RULES.program, "order")
