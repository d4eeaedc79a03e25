"""Identifiers in markup, tables, JSON, HL7 and FHIR. Everyone here is made up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory import redact_phi
from adk_memory.privacy.redaction import Redactor

LAYOUTS = [
    "**{k}:** {v}",
    "*{k}*: {v}",
    "Your {k} is `{v}`.",
    "- __{k}__: **{v}**",
    "| **{k}** | `{v}` |",
    '<tr><th scope="row">{k}</th><td class="v"><b>{v}</b></td></tr>',
    "<dt>{k}</dt><dd>{v}</dd>",
    "<p><strong>{k}:</strong>&nbsp;{v}</p>",
    "\x1b[1m{k}:\x1b[0m \x1b[32m{v}\x1b[0m",
    "{k}\t{v}\nPlan\trest",
]
ROWS = [
    ["patient", "mrn", "dob", "drug", "dose"],
    ["Renske Adeyemi", "60413", "19710305", "warfarin", "5000"],
    ["hope", "70524", "19800416", "heparin", "25000"],
]
GONE, KEPT = [cell for row in ROWS[1:] for cell in row[:3]], [*ROWS[0], "warfarin", "heparin", "5000", "25000"]


def left(text, values):
    return [value for value in values if value in text]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("label", "value", "tag"), [("Password", "fern31", "SECRET"), ("PIN", "9046", "SECRET"), ("MRN", "60413", "MRN")]
)
def test_a_label_counts_through_markup_and_the_markup_stays(layout, label, value, tag):
    assert redact_phi(layout.format(k=label, v=value)) == layout.format(k=label, v=f"[{tag}]")


@pytest.mark.parametrize(
    "text",
    [
        *("\n".join(sign.join(row) for row in ROWS) for sign in ",;\t"),
        "Here they are:\r\n" + "\r\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS),
        "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], [":--"] * 5, *ROWS[1:]]),
        "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in ROWS),
        json.dumps(ROWS),
        json.dumps({"columns": ROWS[0], "rows": ROWS[1:]}),
    ],
)
def test_a_header_labels_its_column(text):
    assert left(redact_phi(text), GONE + KEPT) == KEPT


@pytest.mark.parametrize("result", [ROWS, {"fields": ROWS[0], "data": ROWS[1:]}])
def test_so_it_does_in_a_tools_result(result):
    assert left(str(Redactor("redact").within("").value(result).value), GONE + KEPT) == KEPT


@pytest.mark.parametrize(
    "text",
    [
        "| Password | Expires |\n|---|---|",
        "I forgot my password, sadly\nso I reset it, twice",
        "| Name | Dose |\n|--|--|\n| Warfarin | 5 mg |",
        "def f(*args, **kwargs): return obj.__dict__",
    ],
)
def test_what_only_looks_like_a_layout_stays(text):
    assert redact_phi(text) == text


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_json_in_a_string_is_read_as_json_and_stays_valid(depth):
    data = {"note": 'Said "hi".\nZoë Ångström rang from\n937-555-0142', "mrn": 60413, "dose": 5000, "ok": True}
    for _ in range(depth):
        data = {"payload": json.dumps(data)}
    redacted = {"payload": redact_phi(f"Got {data['payload']} back.")[4:-6]}
    for _ in range(depth):
        redacted = json.loads(redacted["payload"])
    assert redacted == {"note": 'Said "hi".\n[PERSON] rang from\n[PHONE]', "mrn": "[MRN]", "dose": 5000, "ok": True}


LEAVES = st.sampled_from(
    ["Zoë Ångström", 'a "b" \\', "937-555-0142\n", 9375550142, -1.5e30, None, "😀 a@example.com", ""]
)
KEYS = st.sampled_from(["mrn", "note", "password", "zip"])


@given(
    st.dictionaries(
        KEYS,
        st.recursive(
            LEAVES,
            lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner) | inner.map(json.dumps),
            max_leaves=5,
        ),
    )
)
def test_any_json_stays_valid(data):
    redacted = redact_phi(json.dumps(data))
    assert json.loads(redacted).keys() == data.keys()
    assert left(redacted, ["0142", "example.com"]) == []


def test_a_known_number_in_json_is_quoted_too():
    _, second = Redactor("redact").within("").texts(["My MRN is 60413.", '{"found": 60413}'])
    assert json.loads(second.value) == {"found": "[MRN]"}


@pytest.mark.parametrize("end_of_segment", ["\r", "\n", "\r\n"])
def test_hl7_is_read_by_field(end_of_segment):
    segments = {
        "MSH|^~\\&|LAB||||20240102081500||ORU^R01|1|P|2.5": "MSH|^~\\&|LAB||||[DATE]||ORU^R01|1|P|2.5",
        "PID|1||60413||ADEYEMI^REN~BELL^R||19710305|F|||7 ELM CT^^ELY^NV^89301||^PRN^^^^775^5550119||||||536904399": (
            "PID|1||[ID]||[PERSON]~[PERSON]||[DATE]|F|||[ADDRESS]||^PRN^^^^[PHONE]^[PHONE]||||||[SSN]"
        ),
        "PV1|1|O|||||881^YOUNG^WILL": "PV1|1|O|||||[PERSON]",
        "OBX|1|CE|44054006^Diabetes^SCT||250000": "OBX|1|CE|44054006^Diabetes^SCT||250000",
        "NTE|1||Results given to Tobias.": "NTE|1||Results given to [PERSON].",
    }
    assert redact_phi(end_of_segment.join(segments)).split(end_of_segment) == list(segments.values())


def test_fhir_is_read_by_field():
    code = {"coding": [{"system": "http://snomed.info/sct", "code": "44054006", "display": "Diabetes"}]}
    patient = {
        "resourceType": "Patient",
        "id": "60413",
        "identifier": [{"use": "usual", "value": "70524"}],
        "name": [{"use": "official", "family": "Young", "given": ["Hope"]}],
        "telecom": [{"system": "phone", "value": "5550119"}],
        "birthDate": "1971-03-05",
        "address": [{"line": ["7 Elm"], "city": "Ely", "state": "NV", "postalCode": "89301"}],
    }
    condition = {
        "resourceType": "Condition",
        "code": code,
        "subject": {"reference": "Patient/60413", "display": "Hope"},
    }
    redacted = redact_phi(json.dumps([patient, condition], indent=1))
    assert left(redacted, ["60413", "70524", "Young", "Hope", "5550119", "03-05", "Elm", "Ely", "89301"]) == []
    assert json.loads(redacted)[1]["code"] == code
    assert left(redacted, ["official", "usual", "NV"]) == ["official", "usual", "NV"]


def test_xml_elements_label_their_values():
    xml = '<name><family value="Young"/></name><mrn>60413</mrn><dose>5000</dose>'
    assert redact_phi(xml) == '<name><family value="[PERSON]"/></name><mrn>[MRN]</mrn><dose>5000</dose>'


@pytest.mark.parametrize(
    "xml",
    [
        '<id extension="{ID}"/><birthTime value="{DATE}"/><value value="5000" unit="mg"/>',
        "<visit mrn='{MRN}' family='{PERSON}' dose='5000'/>",
        '<patient\n  name="{PERSON}"\n  drug="warfarin"/>',
        '<input type="text" name="mrn" value="{MRN}"><input name="dose" value="5000">',
    ],
)
def test_so_do_attributes(xml):
    values = {"ID": "70524", "DATE": "19710305", "MRN": "60413", "PERSON": "Young"}
    assert redact_phi(xml.format(**values)) == xml.format(**{kind: f"[{kind}]" for kind in values})


@pytest.mark.parametrize("end_of_segment", ["~", "~\r\n", "\n"])
def test_x12_is_read_by_field(end_of_segment):
    segments = {
        "NM1*QC*1*YOUNG*HOPE****MI*60413": "NM1*QC*1*[PERSON]*[PERSON]****MI*[ID]",
        "N3*7 ELM": "N3*[ADDRESS]",
        "N4*ELY*NV*89301": "N4*[LOCATION]*NV*[ADDRESS]",
        "DMG*D8*19710305*F": "DMG*D8*[DATE]*F",
        "CLP*7052*1*250*200": "CLP*[ID]*1*250*200",
        "HI*ABK:J45909": "HI*ABK:J45909",
        "SV1*HC:94010*250*UN*1": "SV1*HC:94010*250*UN*1",
    }
    assert redact_phi(end_of_segment.join(segments)).split(end_of_segment) == list(segments.values())


@pytest.mark.parametrize(
    "line",
    [
        "(0010,00{tag}) {type} [{value}]      #  12, 1 {keyword}",
        "(0010,00{tag}) {type} #12 [{value}] {keyword}",
        "(0010, 00{tag}) {name}          {type}: '{value}'",
    ],
)
def test_a_dicom_dump_is_read_by_field(line):
    rows = [
        ("10", "PN", "YOUNG^HOPE", "PatientName", "Patient's Name"),
        ("20", "LO", "6041", "PatientID", "Patient ID"),
        ("30", "DA", "19710305", "PatientBirthDate", "Patient's Birth Date"),
        ("15", "CS", "KNEE", "BodyPartExamined", "Body Part Examined"),
    ]
    fields = ["tag", "type", "value", "keyword", "name"]
    dump = "\r\n".join(line.format(**dict(zip(fields, row, strict=True))) for row in rows)
    assert left(redact_phi(dump), ["YOUNG", "HOPE", "6041", "0305", "KNEE", "Birth"]) == ["KNEE", "Birth"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("q=ring%20Zo%C3%AB%20%C3%85ngstr%C3%B6m%20today&dose=5", "q=ring%20[PERSON]%20today&dose=5"),
        ("last+name=Young+Day&drug=folic+acid", "last+name=[PERSON]&drug=folic+acid"),
        ("GET /find?q=%28937%29%20555-0142", "GET /find?q=[PHONE]"),
        ("https://example.org/a%20b?c=d%20e&f=7", "[URL]"),
        ("a 20%decrease, 5%ff, and x=a+b", "a 20%decrease, 5%ff, and x=a+b"),
    ],
)
def test_percent_encoding_hides_nothing(text, expected):
    assert redact_phi(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        '{"dob": {"day": 27, "month": 11, "year": 1971}, "dose": 25}',
        '{"year": 1971, "month": 11, "day": 27, "dose": 25}',
        '{"birthDay": "27", "month_of_birth": "11", "birthYear": 1971, "dose": 25}',
        "year,month,day,dose\n1971,11,27,25",
        "<year>1971</year><month>11</month><day>27</day><dose>25</dose>",
        '<born year="1971" month="11" day="27" dose="25"/>',
    ],
)
def test_a_date_in_parts_keeps_only_its_year(text):
    assert left(redact_phi(text), ["27", "11", "1971", "25"]) == ["1971", "25"]


def test_a_day_alone_is_no_date():
    text = '{"day": 3, "pills_per_day": 2, "days": 14, "cost_per_month": 12}'
    assert redact_phi(text) == text


def test_a_contact_card_is_read_by_field():
    card = "BEGIN:VCARD\nN:{};;;\nitem1.ADR;TYPE=HOME:;;{}\nBDAY:{}\nTITLE:Baker\nEND:VCARD"
    assert redact_phi(card.format("Young;Hope", "7 Elm;Ely;NV", "--0305")) == card.format(
        "[PERSON]", "[ADDRESS]", "[DATE]"
    )
