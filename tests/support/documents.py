"""Made-up reference documents."""

from fpdf import FPDF

DRUGS = """\
# Drugs

## Warfarin

Check the INR every four weeks. Avoid aspirin.

## Metformin

Take 500 mg with the evening meal.
"""
VISITING = "<h1>Visiting</h1><p>The wards open to guests at nine. Parking is free on Sundays.</p>"


def write_guides(folder):
    (folder / "site").mkdir(parents=True)
    (folder / "drugs.md").write_text(DRUGS)
    (folder / "site" / "visiting.html").write_text(VISITING)
    return folder


def write_pdf(path, *pages, password=None):
    """Each page is a list of lines. A line (level, title) is a bookmarked heading."""
    pdf = FPDF()
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.set_font("helvetica")
    for lines in pages:
        pdf.add_page()
        for line in lines:
            if isinstance(line, tuple):
                level, line = line
                pdf.start_section(line, level)
            pdf.cell(text=line, new_x="LMARGIN", new_y="NEXT", h=10)
    pdf.output(str(path))
    return path
