"""Speech, Spanish, German, and other languages in Latin letters. Everyone here is made up."""

import pytest

from adk_memory import InMemoryVectorStore, VectorMemory, redact_phi
from tests.support.vectors import found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("um, I was born on the eleventh of April", "um, I was born on the [DATE]"),
        ("we're at sixty eight Larch Avenue now", "we're at [ADDRESS] now"),
        ("the postcode is BS four nine LX", "the postcode is [ADDRESS]"),
        ("Me llamo Nerea Olmedo y vivo en Cuenca.", "Me llamo [PERSON] y vivo en [LOCATION]."),
        ("Nací el 11 de abril de 1971, DNI 12345678Z.", "Nací el [DATE], DNI [SSN]."),
        ("Mi contraseña es helecho31", "Mi contraseña es [SECRET]"),
        ("Envíelo a Calle del Olmo 14, por favor.", "Envíelo a [ADDRESS], por favor."),
        ("Nerea toma Enalapril y Orfidal.", "[PERSON] toma Enalapril y Orfidal."),
        ("Frau Lindner aus Bamberg kommt am 4. März.", "Frau [PERSON] aus [LOCATION] kommt am [DATE]."),
        ("Mein Passwort lautet farn31", "Mein Passwort lautet [SECRET]"),
        ("Je m'appelle Maëlle Garnier et j'ai mal à la tête.", "Je m'appelle [PERSON] et j'ai mal à la tête."),
    ],
)
def test_an_identifier_goes(text, expected):
    assert redact_phi(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I take twenty five milligrams, two or three times a day, since nineteen ninety",
        "Tengo dolor de rodilla desde hace dos semanas y tomo ibuprofeno por la mañana.",
        "Tomo Losartán cada mañana.",
        "Ich habe seit gestern starke Kopfschmerzen und nehme keine Tabletten.",
        "Preciso de marcar uma consulta porque a tosse não passa.",
        "Vorrei sapere se posso prendere la medicina dopo cena.",
    ],
)
def test_ordinary_words_stay(text):
    assert redact_phi(text) == text


async def test_a_multilingual_embedder_recalls_in_spanish():
    memory = VectorMemory(
        store=InMemoryVectorStore(), embedder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    facts = ["Soy alérgica a la penicilina.", "Mi perro duerme en el sofá.", "Trabajo de noche en una panadería."]
    for text in facts:
        await memory.add(text, namespace="n")
    for fact, query in zip(
        facts, ["¿Qué antibióticos debo evitar?", "¿Tengo mascotas?", "¿Cuál es mi empleo?"], strict=True
    ):
        assert (await found(memory, query))[0] == fact
    await memory.close()
