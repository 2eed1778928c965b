"""Lists and tables as people save them give the clean file's result, or a message that names the cause."""

import pytest
from sample_tables import workbook

import ruledsl
from ruledsl.loading import compile_sources, is_up_to_date

TEXT = "Name, country and report: Acme, Inc. met Zoë Café in São Paulo."
CLEAN = 'name,country,staff\n"Acme, Inc.",Peru,1200\nZoë Café,España,0.5\n'
ENTRIES = [("Acme, Inc.", {"country": "Peru", "staff": 1200}), ("Zoë Café", {"country": "España", "staff": 0.5})]
NAMES = [("Acme, Inc.", {}), ("Zoë Café", {})]


@pytest.fixture
def compile_with(tmp_path):
    def build(source, name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return ruledsl.compile(source, folder=tmp_path)

    return build


@pytest.fixture
def read(compile_with):
    def entries_and_warnings(name, content, features=(), text=TEXT):
        copied = ", ".join(f"{feature} = x.{feature}" for feature in features)
        rules = compile_with(f'gazetteer @L from "{name}" phase p {{ rule r: x:@L -> Hit{{{copied}}} }}', name, content)
        found = [(each["text"], each["features"]) for each in rules.extract(text).to_dict()["annotations"]]
        return found, [(warning.code, warning.at.line) for warning in rules.warnings]

    return entries_and_warnings


SAME_TABLE = {
    "clean": CLEAN,
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "empty rows": ",,\n" + CLEAN.replace("1200\n", "1200\n,,\n \n"),
    "empty columns": ',name,,country,staff,\n,"Acme, Inc.",,Peru,1200,\n,Zoë Café,,España,0.5,\n',
    "capital headings": CLEAN.replace("name,country,staff", "NAME,Country,STAFF"),
    "spaces": ' name , country, staff\n"Acme, Inc.", Peru , 1200\n Zoë Café , España, 0.5\n',
    "tabs": "name\tcountry\tstaff\nAcme, Inc.\tPeru\t1200\nZoë Café\tEspaña\t0.5\n",
    "bars": "name|country|staff\nAcme, Inc.|Peru|1200\nZoë Café|España|0.5\n",
    "semicolons": "name;country;staff\nAcme, Inc.;Peru;1.200\nZoë Café;España;0,5\n",
    "declared separator": "sep=;\nname;country;staff\nAcme, Inc.;Peru;1200\nZoë Café;España;0,5\n",
    "title": "Our report\n" + CLEAN,
    "title of one word": "Report\n" + CLEAN,
    "padded title": "Report,,\n,,\n" + CLEAN,
    "title with a comma": "Report, May 2024\n\n" + CLEAN,
    "remarks": "# Exported: May 2, 2024\n# Source: report\n" + CLEAN,
    "groups of headings": "Details,,Figures\n" + CLEAN,
    "joined files": CLEAN.replace("1200\n", "1200\nname,country,staff\n"),
    "totals": CLEAN + "Total,,1200.5\n",
    "decomposed accents": CLEAN.replace("ñ", "n\u0303"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("extension", ["csv", "TSV"])
@pytest.mark.parametrize("case", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(read, case, extension):
    assert read(f"x.{extension}", SAME_TABLE[case], ["country", "staff"]) == (ENTRIES, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.txt", "Acme, Inc.\nZoë Café"),
        ("x.txt", "\r\n  Acme, Inc.\t\r\n\r\nZoë Café \r\n".encode("utf-16")),
        ("x.csv", 'name\n"Acme, Inc."\nZoë Café\n'),
        ("x.csv", 'Our report\n\nname\n"Acme, Inc."\nZoë Café\n'),
        ("x.csv", '# Source: report\nname\n"Acme, Inc."\nZoë Café\n'),
        ("x.csv", 'name\n\n"Acme, Inc."\nZoë Café\n'),
        ("suppliers.csv", 'Supplier\n"Acme, Inc."\nZoë Café\n'),
        ("x.tsv", "Firm name\nAcme, Inc.\nBeta, Ltd.\nGamma, LLC\nZoë Café\n"),
        ("x.tsv", 'name\n"Big Joe\nAcme, Inc.\nZoë Café\n'),
    ],
)
def test_one_column(read, name, content):
    assert read(name, content) == (NAMES, [])


@pytest.mark.parametrize(("staff", "is_entry"), [("3", False), ("4", True), ("", True)])
def test_a_last_row_called_total_is_an_entry_unless_it_adds_up(read, staff, is_entry):
    assert read("x.csv", f"name,staff\nAna,1\nBo,2\nTotal,{staff}\n", text="Total")[0] == [("Total", {})] * is_entry


def test_a_quote_between_tabs_may_be_just_a_character(read):
    assert read("x.tsv", 'name\tsize\n"Big" Joe\t5"\n', ["size"], 'Big Joe, "Big" Joe') == (
        [('"Big" Joe', {"size": '5"'})],
        [],
    )


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (",", ["12.0", "-3", ".5"], [12, -3, 0.5]),
        (",", ['"1,200"', '"1,234.5"'], [1200, 1234.5]),
        (",", ["5E-01", "1.2E+03"], [0.5, 1200]),
        (",", ["０．５", "\u22122"], [0.5, -2]),
        (",", ['"0,5"', '"12,25"'], [0.5, 12.25]),
        (";", ["1\u00a0200", "1.234,5"], [1200, 1234.5]),
        (";", ["1'200", "0.5"], [1200, 0.5]),
        ("\t", ["3.125", "2"], [3.125, 2]),
        (",", ["7", "n/a", "#DIV/0!", "NaN", ""], [7, None, None, None, None]),
        (",", ["TRUE", "false"], [True, False]),
        (",", ["NA", "US"], ["NA", "US"]),
        (",", ["NA", "NA"], ["NA", "NA"]),
        (",", ["02134", "10001"], ["02134", "10001"]),
        (",", ["1.1", "1.10"], ["1.1", "1.10"]),
        (",", ["2E10", "3"], ["2E10", "3"]),
        (",", ["+4420", "+331"], ["+4420", "+331"]),
        (",", ['"1,2"', "3"], ["1,2", "3"]),
        (",", ["1234567890123456789", "1"], ["1234567890123456789", "1"]),
    ],
)
def test_a_column_has_one_type(read, separator, cells, values):
    content = f"name{separator}v\n" + "".join(f"w{n}{separator}{cell}\n" for n, cell in enumerate(cells))
    found, warnings = read("x.csv", content, ["v"], "w0 w1 w2 w3 w4")
    assert ([repr(features.get("v")) for _, features in found], warnings) == (list(map(repr, values)), [])


@pytest.mark.parametrize(("other", "value"), [("0,5", 1200), ("0.5", 1.2)])
def test_another_column_settles_what_a_point_means(read, other, value):
    assert read("x.csv", f"name;a;b\nZoë;1.200;{other}\n", ["a"]) == ([("Zoë", {"a": value})], [])


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "is empty"),
        ("name;staff\nAna;7\nBo;1.200\n", 3, "`1.200` may have decimals or a thousands separator"),
        ("name\tstaff\nBo\t1,200\n", 2, "`1,200` may have decimals"),
        ("Ana,f\nBo,m\nCy,f\n", 1, "no header row: `f` is also a value"),
        ("Acme,company\nBeta,company\n", 1, "no header row"),
        ("aspirin,500\ncodeine,30\n", 1, "no header row: `500` is a number"),
        ("name\nZoë\nAcme, Inc.\n", 3, "column without a name"),
        ("our firms\nAcme, Inc.\nBeta, Ltd.\nGamma, LLC\n", 2, "column without a name"),
        ("name\n\nAcme, Inc.\nBeta, Ltd.\n", 3, "column without a name"),
        ("name,\nAna,f\nBo,m\n", 2, "column without a name"),
        (",name\n0,Ana\n", 2, "column without a name"),
        ("name,kind\nAcme, Inc.,firm\n", 2, "column without a name"),
        ('name,kind\nAna,a\n"Bo,b\nCy,c\n', 3, "cannot be read"),
        ("name,kind\n,a\n", 2, "no entry in its first column"),
        ("name,Kind,kind\nAna,a,b\n", 1, "two columns are named `kind`"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused(read, content, line, cause):
    with pytest.raises(ruledsl.CompileError) as raised:
        read("x.csv", content)
    [fault] = [each for each in raised.value.diagnostics if each.severity == "error"]
    assert (fault.code, fault.at.source.name, fault.at.line) == ("bad-table", "x.csv", line)
    assert cause in fault.message


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("x.csv", "Aspirin\nCodeine\n", 1),
        ("x.csv", "aspirin\ncodeine\n", 1),
        ("x.csv", "peru,lima\nchile,santiago\n", 1),
        ("x.csv", "IBM\nAcme\n", 1),
        ("x.csv", "IBM,Armonk\nAcme,Lima\n", 1),
        ("x.csv", "eBay\nAcme\n", 1),
        ("x.csv", "Target\nAcme\n", 1),
        ("x.csv", "Peru,Lima\nChile,Santiago\n", 1),
        ("x.csv", "Acme, Inc.\nBeta, Ltd.\n", 1),
        ("x.csv", "id,name\n1,Ana\n2,Bo\n", 1),
        ("x.txt", "Ana\nBo\tm\n", 2),
        ("x.txt", 'Ana\n"Acme, Inc."\n', 2),
    ],
)
def test_a_likely_misreading_is_pointed_out(read, name, content, line):
    assert read(name, content)[1] == [("doubtful-table", line)]


FACTS = 'facts size from "x.csv" infer { seen(A, B) :- size(A, B). }'


@pytest.mark.parametrize(
    "content", ["country,people\nPerú,34.5\n", "Sizes in 2024;\n;\nCOUNTRY;PEOPLE\r\nPerú;34,5\r\n".encode("utf-16")]
)
def test_facts(compile_with, content):
    facts = compile_with(FACTS, "x.csv", content).extract("x").to_dict()["facts"]
    assert [fact["args"] for fact in facts] == [["Perú", 34.5]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Peru,34\nChile,19\n", "no header row"), ("country,people\nPeru,34\nChile,n/a\n", "`people` is empty")],
)
def test_faulty_facts(compile_with, content, cause):
    with pytest.raises(ruledsl.CompileError, match=cause):
        compile_with(FACTS, "x.csv", content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rules_saved_on_windows(tmp_path, encoding):
    source = '# Cafés\r\nphase p {\r\n  rule r: "Zoë Café" -> Hit\r\n}\r\n'
    (tmp_path / "x.rules").write_bytes(source.encode(encoding))
    assert [each.text for each in ruledsl.compile_file(tmp_path / "x.rules").extract(TEXT).annotations] == ["Zoë Café"]


def test_removing_entries_keeps_the_features_of_the_others(compile_with):
    source = """gazetteer @L from "x.csv"  extend @L without { "ACME,inc." }
        phase p { rule r: x:@L -> Hit{country = x.country} }"""
    rules = compile_with(source, "x.csv", 'name,country\n"Acme, Inc.",Peru\nZoë Café,España\n"Ac me, Inc.",Chile\n')
    found = [(each.text, each.features["country"]) for each in rules.extract(TEXT + " Ac me, Inc.").annotations]
    assert (found, rules.warnings) == ([("Zoë Café", "España"), ("Ac me, Inc.", "Chile")], [])


@pytest.mark.parametrize(
    ("content", "features"),
    [("Medicine,Dose\nZoë Café,5\n", []), ("firm,sector\nZoë Café,food\n", []), ("verb,tense\nmet,past\n", ["tense"])],
)
def test_an_unusual_header_is_known_by_its_columns_or_by_the_rules(read, content, features):
    found, warnings = read("x.csv", content, features)
    assert (len(found), warnings) == (1, [])


ROWS = [["name", "country", "staff"], ["Acme, Inc.", "Peru", 1200], ["Zoë Café", "España", 0.5]]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Sheet1": ROWS},
        {"Sheet1": [[], ["Our report"], [], *ROWS[:2], [None], ROWS[2]]},
        {"Sheet1": [[None, None, *row] for row in ROWS]},
        {"Empty": [], "Old": [["name"], ["São Paulo"]], "Firms": ROWS, "hidden": ["Old"]},
    ],
)
def test_a_spreadsheet_reads_as_its_csv_does(read, sheets):
    assert read("x.XLSX", workbook(**sheets), ["country", "staff"]) == (ENTRIES, [])


def test_one_of_several_sheets_must_be_named(read, compile_with):
    content = workbook(Notes=[["name"], ["São Paulo"]], Firms=ROWS)
    with pytest.raises(ruledsl.CompileError, match=r"several sheets \(Notes, Firms\)"):
        read("x.xlsx", content)
    rules = compile_with('gazetteer @L from "x.xlsx#Firms" phase p { rule r: @L -> Hit }', "x.xlsx", content)
    assert [each.text for each in rules.extract(TEXT).annotations] == ["Acme, Inc.", "Zoë Café"]


def test_a_fault_in_a_spreadsheet_gives_its_row(read):
    with pytest.raises(ruledsl.CompileError) as raised:
        read("x.xlsx", workbook(S=[[], [], ROWS[0], ["Two\nlines", "Peru"], [None, "Chile"]]))
    assert [each.at.line for each in raised.value.diagnostics if each.code == "bad-table"] == [5]
    with pytest.raises(ruledsl.CompileError, match="not a spreadsheet"):
        read("x.xlsx", CLEAN)


def test_a_compiled_ruleset_carries_its_spreadsheet(tmp_path):
    rules, compiled, sheet = tmp_path / "x.rules", tmp_path / "x.rulec", tmp_path / "x.xlsx"
    rules.write_text(FACTS.replace("x.csv", "x.xlsx#S"))
    sheet.write_bytes(workbook(S=[["country", "people"], ["Perú", 34.5]]))
    ruledsl.compile_file(rules).save(compiled)
    assert is_up_to_date(compiled, rules, ruledsl.Limits())
    sheet.write_bytes(workbook(S=[["country", "people"], ["Chile", 19]]))
    assert not is_up_to_date(compiled, rules, ruledsl.Limits())
    carried = ruledsl.load(compiled).sources()
    again = compile_sources(carried.main, None, carried.files, None, ruledsl.Limits())
    assert [fact["args"] for fact in again.extract("x").to_dict()["facts"]] == [["Perú", 34.5]]
