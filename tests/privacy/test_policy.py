import json

import pytest
from presidio_analyzer import EntityRecognizer, Pattern, PatternRecognizer, RecognizerResult
from presidio_anonymizer import OperatorConfig
from presidio_anonymizer.operators import Operator, OperatorType

from adk_memory import PrivacyPolicy, create_memory_service, redact_phi
from adk_memory.errors import ConfigurationError, RedactionError
from adk_memory.privacy.detect.detection import detect_many
from adk_memory.privacy.policy import CLINICAL_ENTITIES
from adk_memory.privacy.redaction import Redactor

BADGE = PatternRecognizer("BADGE", patterns=[Pattern("badge", r"\bzq\d\d\b", 0.4)])


class WordAfterCodename(EntityRecognizer):
    def load(self):
        pass

    def analyze(self, text, entities, nlp_artifacts=None):
        tokens = [token for token in nlp_artifacts.tokens[1:] if token.nbor(-1).text == "codename"]
        return [RecognizerResult("CODENAME", token.idx, token.idx + len(token), 0.9) for token in tokens]


def test_a_general_assistant_keeps_cities_and_dates_but_not_addresses():
    policy = PrivacyPolicy(keep={"LOCATION", "DATE"})
    text = "Marla flies to Lisbon on 2019-03-09 and lives at 418 Larch Rd"
    assert redact_phi(text, policy=policy) == "[PERSON] flies to Lisbon on 2019-03-09 and lives at [ADDRESS]"


def test_only_the_chosen_types_go():
    policy = PrivacyPolicy(entities={"SECRET"})
    assert redact_phi("Marla: https://me:s3cr3t@example.com", policy=policy) == "Marla: https://[SECRET]@example.com"


def test_organisations_go_on_request():
    text = "I work at Halvorsen Motors"
    assert redact_phi(text) == text
    assert (
        redact_phi(text, policy=PrivacyPolicy(entities=CLINICAL_ENTITIES | {"ORGANIZATION"}))
        == "I work at [ORGANIZATION]"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ask MARLA about it", "ask MARLA about it"),
        ("seen at Avalon Clinic in Ohio", "seen at Avalon Clinic in Ohio"),
        ("call 937-555-0100 or 937-555-0142", "call 937-555-0100 or [PHONE]"),
        ("ask Marla Okonkwo or marla@example.com", "ask [PERSON] or [EMAIL]"),
    ],
)
def test_an_allowed_term_stays_unless_it_is_part_of_more(text, expected):
    assert redact_phi(text, policy=PrivacyPolicy(allow=["Marla", "Avalon Clinic", "937-555-0100"])) == expected


def test_an_allowed_term_stays_under_a_labelling_key():
    policy = PrivacyPolicy(allow=["Dayton"])
    found = detect_many(["dayton", "Dayton Heights"], policy=policy, labels=["city", "city"])
    assert list(map(len, found)) == [0, 1]


def test_a_denied_term_goes_however_it_is_typed():
    policy = PrivacyPolicy(entities=(), deny=["blue café", "c++", "custom", "秘密"])
    redacted = redact_phi("BLUE\n cafe, blue cafeteria, c++, 这是秘密吗", policy=policy)
    assert redacted == "[CUSTOM], blue cafeteria, [CUSTOM], 这是[CUSTOM]吗"
    assert redact_phi(f"so {redacted}", policy=policy) == f"so {redacted}"
    assert "café" not in repr(policy)


def test_an_added_recognizer_reads_long_and_oddly_typed_text():
    policy = PrivacyPolicy(entities=(), recognizers=[BADGE])
    assert redact_phi("and zq１７ \ud800" * 900, policy=policy) == "and [BADGE] \ud800" * 900


def test_an_added_recognizer_may_spell_with_accents():
    policy = PrivacyPolicy(entities=(), recognizers=[PatternRecognizer("WARD", deny_list=["Süd"])])
    assert redact_phi("in ward Süd", policy=policy) == "in ward [WARD]"


def test_an_added_recognizer_gets_tokens():
    policy = PrivacyPolicy(entities=(), recognizers=[WordAfterCodename(["CODENAME"])])
    assert redact_phi("the codename heron is set", policy=policy) == "the codename [CODENAME] is set"


def test_a_faulty_recognizer_stops_redaction(monkeypatch):
    recognizer = WordAfterCodename(["OTHER"])
    with pytest.raises(ConfigurationError, match="supported_entities"):
        redact_phi("codename heron", policy=PrivacyPolicy(entities=(), recognizers=[recognizer]))
    monkeypatch.setattr(recognizer, "analyze", lambda text, *_: int(text))
    with pytest.raises(RedactionError, match="ValueError"):
        redact_phi("codename heron", policy=PrivacyPolicy(entities=(), recognizers=[recognizer]))


def test_the_named_model_is_used_and_must_know_people():
    with pytest.raises(ConfigurationError, match="no label for people"):
        redact_phi("Marla", policy=PrivacyPolicy(ner_model="intfloat/e5-small-v2"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["CITY"]}, "Unknown entity type CITY"),
        ({"entities": "PERSON"}, "takes a list"),
        ({"deny": [" "]}, "not be blank"),
        ({"allow": ["Heron"], "deny": ["heron"]}, "both"),
        ({"recognizers": BADGE}, "takes a list"),
        ({"recognizers": [r"\d+"]}, "Presidio recognizers"),
        ({"recognizers": [PatternRecognizer("badge id", deny_list=["x"])]}, "cannot be a placeholder"),
        ({"ner_model": ""}, "ner_model"),
    ],
)
def test_a_wrong_option_is_refused_at_once(options, message):
    with pytest.raises(ConfigurationError, match=message):
        PrivacyPolicy(**options)


@pytest.mark.parametrize(
    "text",
    [
        "We land in Porto on 12 June, then visit St. Brigid's Hospital.",
        "Our stack is Jenkins, Ansible, Julia and Sinatra: see https://example.org/docs",
        "password = read_password(prompt)",
        "api_key = settings.api_key",
    ],
)
def test_the_assistant_preset_keeps_everyday_life(text):
    assert redact_phi(text, policy="assistant") == text


def test_the_assistant_preset_removes_people_contacts_accounts_and_secrets(monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_POLICY", "assistant")
    text = "Tobias is in Porto. Write to 418 Larch Rd. Phone 937-555-0142, account number 60413877, password is fern31"
    assert (
        redact_phi(text)
        == "[PERSON] is in Porto. Write to [ADDRESS]. Phone [PHONE], account number [ACCOUNT], password is [SECRET]"
    )
    assert "Porto" not in redact_phi("I live in Porto.", policy="clinical")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_file(tmp_path, encoding):
    (path := tmp_path / "policy.yaml").write_text(
        """
preset: assistant
keep: [EMAIL]
deny: [NO, 0123]
recognizers:
  - {supported_entity: BADGE, patterns: [{name: badge, regex: 'zq\\d\\d', score: 0.9}]}
operators:
  PHONE: {type: mask, masking_char: "*", chars_to_mask: 8, from_end: false}
""",
        encoding,
    )
    text = "NO, 0123; zq17 is in Porto, a@example.com, 937-555-0142"
    assert redact_phi(text, policy=path) == "[CUSTOM], [CUSTOM]; [BADGE] is in Porto, a@example.com, ********0142"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "mapping"),
        ("kep: [DATE]", "'kep' is unknown"),
        ("keep: DATE", "keep takes a list"),
        ("keep: [DATES]", "Unknown entity type DATES"),
        ("deny: [a]\ndeny: [b]", "twice"),
        ("deny: [a\n", "line 2"),
        ("preset: lax", "clinical or assistant"),
        ("recognizers: [{supported_entity: A, patterns: [{name: a, regex: '(', score: 1}]}]", "recognizers"),
    ],
)
def test_a_wrong_policy_file_is_named(tmp_path, text, problem):
    (path := tmp_path / "policy.yaml").write_text(text)
    with pytest.raises(ConfigurationError, match=f"(?s)policy.yaml.*{problem}"):
        redact_phi("Hello", policy=path)


def test_an_unknown_preset_is_not_taken_for_the_default(monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_POLICY", "asistant")
    with pytest.raises(ConfigurationError, match="neither a file nor a preset"):
        create_memory_service("memory://")


def test_context_words_lift_a_result_over_the_threshold():
    badge = PatternRecognizer("BADGE", patterns=[Pattern("badge", r"\bzq\d\d\b", 0.05)], context=["wears"])
    policy = PrivacyPolicy(recognizers=[badge], score_threshold=0.4)
    assert redact_phi("The part is zq17. In the lab he always wears zq18.", policy=policy).count("[BADGE]") == 1


class Initial(Operator):
    def operate(self, text, params=None):
        return f'"{text[0]}"'

    def validate(self, params=None):
        pass

    def operator_name(self):
        return "initial"

    def operator_type(self):
        return OperatorType.Anonymize


def test_an_operator_of_ones_own_replaces_the_pseudonym():
    policy = PrivacyPolicy(operators={"PERSON": OperatorConfig("initial")}, operator_classes=[Initial])
    redaction = Redactor.from_settings(policy=policy).within("")
    assert redaction.text("Call Tobias on 937-555-0142").value.startswith('Call "T" on [PHONE_')
    assert json.loads(redaction.text('{"last_name": "Young"}').value) == {"last_name": '"Y"'}
    with pytest.raises(ConfigurationError, match="no operator 'initial'"):
        redact_phi("Call Tobias", policy=PrivacyPolicy(operators=policy.operators))


def test_another_model_may_stand_in_for_the_tagger():
    policy = PrivacyPolicy(ner_model="dslim/bert-base-NER-uncased")
    assert redact_phi("Marla Okonkwo lives in Dayton.", policy=policy) == "[PERSON] lives in [LOCATION]."
