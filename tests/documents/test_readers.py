import pytest

from adk_memory.documents import readers
from adk_memory.documents.readers import read_sections
from adk_memory.errors import InvalidInputError
from tests.support.documents import write_pdf


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [(" > ".join(section.headings), section.text.strip()) for section in read_sections(tmp_path / name)]

    return read


def test_markdown_sections_follow_real_headings_only(read):
    text = (
        "---\ntitle: Guide\n---\nIntro.\n\nDrugs\n=====\n### **Warfarin** [`5 mg`](x)\n```\n# code\n```\n"
        "## Withdrawn: rofecoxib\n## Metformin\nWith food.\n# Last"
    )
    assert read("a.md", text) == [
        ("", "Intro."),
        ("Drugs > Warfarin 5 mg", "```\n# code\n```"),
        ("Drugs > Withdrawn: rofecoxib", "Withdrawn: rofecoxib"),
        ("Drugs > Metformin", "With food."),
        ("Last", "Last"),
    ]


def test_html_keeps_what_a_reader_sees(read):
    page = (
        "<html><head><title>Tab</title><style>p{}</style></head><body><nav>Menu</nav><script>x()</script>"
        "<h1>Labs</h1><p hidden>old</p><p>WBC &lt; 4 x 10<sup>9</sup>, see <a href='/a'>the chart</a>.</p>"
        "<h2>Doses</h2><table><tr><th>Drug<th>mg<tr><td>warfarin<td>5</table>"
    )
    assert read("a.HTML", page) == [
        ("Labs", "WBC < 4 x 10<sup>9</sup>, see the chart."),
        ("Labs > Doses", "| Drug | mg |\n| --- | --- |\n| warfarin | 5 |"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, newline):
    assert read("a.md", f"# Café{newline}50 µg – daily{newline}".encode(encoding)) == [("Café", "50 µg – daily")]


def test_a_page_may_declare_its_encoding(read):
    assert read("a.html", "<meta charset=koi8-r><p>доза</p>".encode("koi8-r")) == [("", "доза")]


def test_plain_text_has_no_markup(read):
    assert read("a.txt", "# of tablets: 2") == [("", "# of tablets: 2")]


def test_pdf_sections_follow_bookmarks_and_pages(tmp_path):
    pages = [["Preface.", (0, "Drugs"), (1, "Warfarin"), "Check the INR."], ["No aspirin.", (0, "Wards"), "Open."]]
    sections = read_sections(write_pdf(tmp_path / "a.pdf", *pages, password=""))
    assert [(section.headings, section.text.strip(), section.page) for section in sections] == [
        ((), "Preface.", 1),
        (("Drugs", "Warfarin"), "Check the INR.", 1),
        (("Drugs", "Warfarin"), "No aspirin.", 2),
        (("Wards",), "Open.", 2),
    ]


@pytest.mark.parametrize(("pages", "password", "cause"), [([], None, "OCR"), (["Text."], "secret", "password")])
def test_a_pdf_with_no_readable_text_says_why(tmp_path, pages, password, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_sections(write_pdf(tmp_path / "a.pdf", pages, password=password))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7 cut short", "damaged"),
        ("a.txt", b"PK\x03\x04\x00\x00", "not text"),
        ("a.html", b"<script>render()</script>", "no text"),
        ("a.docx", b"", "Only these types"),
        ("a.md", b"x" * 101, "larger"),
    ],
)
def test_an_unreadable_file_says_why(read, monkeypatch, name, content, cause):
    monkeypatch.setattr(readers, "MAX_FILE_BYTES", 100)
    with pytest.raises(InvalidInputError, match=cause):
        read(name, content)
