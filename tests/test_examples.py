"""The example projects, used as a newcomer would: compile, test and run."""

import json
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"

# By document, each template as its type and its slots' values. A nested template is its id.
EXPECTED = {
    "medications": {
        "clinic": """
            Medication ibuprofen|NOT_TAKING|history
            Medication naproxen|NOT_TAKING|history
            Medication omeprazole|TAKING|20|mg|1|history
            Allergy amoxicillin
            Medication salbutamol|TAKING|2|puff|INHALED|6|prn|current
            Medication metformin|TAKING|1000|mg|ORAL|2|current
            Medication insulin glargine|TAKING|18|unit|SUBCUTANEOUS|1|current
            Medication metformin|STOPPED|plan
            Medication doxycycline|TAKING|100|mg|ORAL|1|7|plan
            Medication prednisolone|TAKING|40|mg|ORAL|1|5|plan""",
        "discharge": """
            Allergy penicillin|widespread rash
            Allergy codeine|vomiting
            Medication furosemide|TAKING|80|mg|INTRAVENOUS|2|course
            Medication amlodipine|STOPPED|course
            Medication warfarin|NOT_TAKING|course
            Medication aspirin|NOT_TAKING|course
            Medication levothyroxine|TAKING|course
            Medication apixaban|TAKING|5|mg|ORAL|2|discharge
            Medication bisoprolol|TAKING|2.5|mg|ORAL|1|discharge
            Medication furosemide|TAKING|40|mg|ORAL|1|discharge
            Medication levothyroxine|TAKING|75|mcg|ORAL|1|discharge
            Medication paracetamol|TAKING|1|g|ORAL|4|as required|7|discharge""",
    },
    "contracts": {
        "nda": """
            Contract Party-1|Party-2|2024-10-14|England and Wales
            Party Marrow & Finch Limited|Discloser|England and Wales
            Party Oostkade Robotics B.V.|Recipient|Netherlands
            Definition Confidential Information|all technical and commercial information disclosed for the Purpose
            Definition Purpose|the evaluation of a joint bid for warehouse automation
            Obligation Oostkade Robotics B.V.|MUST|keep the Confidential Information secret
            Obligation Oostkade Robotics B.V.|MUST_NOT|use it except for the Purpose
            Obligation Oostkade Robotics B.V.|MUST|return all copies within ten (10) days of a written request|10
            Obligation Marrow & Finch Limited|MAY|end this agreement on 30 days' notice|30""",
        "supply": """
            Contract Party-1|Party-2|2025-03-03|New York
            Party Harrowgate Valve Works, Inc.|Supplier|Delaware
            Party Bluefen Water Systems LLC|Buyer|Oregon
            Definition Products|the valves and fittings listed in Schedule A
            Definition Purchase Order|a written order signed by Buyer
            Definition Tooling|the moulds and dies used to cast valve bodies
            Finding UNUSED_TERM|Tooling
            Obligation Harrowgate Valve Works, Inc.|MUST|deliver within twenty-one (21) days of each Purchase Order|21
            Obligation Bluefen Water Systems LLC|MUST|pay each invoice within forty-five (60) days of receipt|45
            Finding WORDS_AND_FIGURES_DIFFER|forty-five (60) days
            Obligation Harrowgate Valve Works, Inc.|MUST_NOT|change the design of the Products without consent""",
    },
    "invoices": {
        "joinery": """
            Invoice AJ-2025-0117|Aldercroft Joinery Ltd|2025-02-20|2025-03-22|Item-1|Item-2|Item-3|1720|344|2064|GBP|GB82WEST12345698765432
            Item Oak counter top, 2400 x 650 mm|1|1180|1180
            Item Wall shelf, 900 mm|6|42.5|255
            Item Fitting, per hour|7.5|38|285""",  # noqa: E501
        "optics": """
            Invoice 88214|Kranichfeld Optik GmbH|2025-03-18|Item-1|Item-2|Item-3|1190|226.1|1416.1|EUR
            Query UNCLEAR_DATE|04.03.2025
            Item Achromatic lens 50 mm|12|86.5|1038
            Item Lens mount M52|12|14.25|117
            Query WRONG_LINE_AMOUNT|Lens mount M52
            Item Freight and packing|1|35|35
            Query BAD_IBAN|DE89 3704 0044 0532 0130 01""",
    },
}


def summary_of(template):
    fills = [fill for slot in template["slots"].values() for fill in (slot if isinstance(slot, list) else [slot])]
    return f"{template['type']} {'|'.join(str(fill['value']) for fill in fills)}"


@pytest.mark.parametrize("name", EXPECTED)
def test_an_example_compiles_cleanly_is_fully_tested_and_reads_its_texts(name, cli):
    shutil.copytree(EXAMPLES / name, ".", dirs_exist_ok=True)
    compiled = cli("compile")
    assert compiled.exit_code == 0
    assert "warning" not in compiled.stderr
    tested = cli("test", "--min-coverage", 100)
    assert tested.exit_code == 0, tested.output
    results = map(json.loads, cli("run", "--format", "jsonl").stdout.splitlines())
    assert {result["id"]: [summary_of(each) for each in result["templates"]] for result in results} == {
        document: [line.strip() for line in lines.strip().splitlines()] for document, lines in EXPECTED[name].items()
    }
