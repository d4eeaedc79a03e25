"""What the key of a structured value says about it: `mrn`, `patientName`, `home_address`, `auth_token`."""

import re
from collections.abc import Iterable

from adk_memory.privacy.detect.views import plain_spelling
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import BUILT_IN_ENTITIES

_NUMBER = r"(?: ?(?:id|identifier|number|num|nbr|no))"
_RELATION = (
    "patient|pt|customer|client|member|subscriber|contact|doctor|physician|provider|nurse|caregiver|guardian|spouse"
    "|partner|mother|father|parent|child|kin|holder|cardholder|owner|employee|person|recipient|sender|author"
)
_EVENT = "(?:birth|death|service|admission|discharge|visit)"
# Each pattern must match the last words of the key, so `token_count` and `email_enabled` are ordinary keys.
_KINDS = {
    "SECRET": r"""pass ?(?:word|wd|phrase|code)(?: hash| confirmation)?|pwd|pw|contrasena|(?:db|user|admin|smtp)\ pass
        |secret(?: key)?(?: base)?|credential|authorization|cookie|bearer|jwt|otp|cvv|cvc|pin(?: code| number)?
        |(?:api|access|private|signing|encryption|license|auth|ssh|master|account|subscription|memory) ?key(?: id)?
        |(?<!page )(?<!next )(?<!stop )token(?!s)|(?:access|auth|refresh|api|bearer|session|id) ?token
        |connection string|dsn|(?:security|verification|recovery|access|backup|auth) (?:code|answer)""",
    "SSN": rf"""(?:ssn|social security|national insurance|tax ?payer|itin|dni|nie|curp|nass){_NUMBER}?
        |(?:tax|national){_NUMBER}""",
    "MRN": rf"(?:mrn|medical record|nhc){_NUMBER}?|(?:patient|pt|chart|nhs|hospital){_NUMBER}|record (?:number|no)",
    "HEALTH_PLAN": rf"(?:member|subscriber|insurance|policy|beneficiary|medicare|medicaid|health plan){_NUMBER}|mbi",
    "ACCOUNT": rf"(?:account|acct|routing|customer){_NUMBER}|account|acct|sort code",
    "CREDIT_CARD": rf"(?:credit|debit) ?card|(?:card|cc){_NUMBER}",
    "IBAN": "iban",
    "LICENSE": rf"(?:licen[sc]e|certificate|dl){_NUMBER}|(?:passport|npi|dea|driver(?:s| s)? licen[sc]e){_NUMBER}?",
    "DEVICE": rf"(?:serial|imei|udi){_NUMBER}?|device{_NUMBER}|mac address",
    "VEHICLE": rf"(?:vin|licen[sc]e plate|number plate){_NUMBER}?|plate{_NUMBER}",
    "ID": rf"""(?:claim|rx|prescription|accession|encounter|employee|student|case|specimen){_NUMBER}|rx|claim
        |^identifier|id extension|study id""",
    "PHONE": rf"(?:(?:tele|cell)?phone|tel|mobile|cell|fax|pager|telefono|movil|celular){_NUMBER}?|telecom",
    "EMAIL": r"e ?mail(?: address)?",
    "IP_ADDRESS": r"ip(?: address)?",
    "USERNAME": r"user ?name|screen name",
    "ADDRESS": r"""(?:address|addr|street)(?:e| name| line)?(?: ?\d)?|zip(?: ?code)?|post(?:al)? ?code
        |direccion|domicilio|codigo postal|apartment|house number|latitude|longitude|lat|lng|lon|coordinate""",
    "LOCATION": r"city|town|county|village|hometown|birth ?place|place of birth|neighbou?rhood",
    "FACILITY": r"(?:hospital|clinic|facility|pharmacy)(?: name)?|institution name",
    "PERSON": rf"""(?:first|last|middle|full|given|family|maiden|legal|preferred|sur|nick|fore|f|l|{_RELATION}) ?name
        |name (?:given|family|first|last)|emergency contact|next of kin|^(?:given|family|nombre completo|apellido)""",
    "DATE": rf"""dob|dod|birth ?(?:date|day|time)|(?:date|day|month) of {_EVENT}|(?<=[a-z] )date|fecha de \w+
        |(?:{_EVENT}|dob|date) ?(?:day|month|dd|mm)(?!s)|effective time""",
}
_KEY_PATTERNS = {
    kind: re.compile(r"(?:^| )(?:" + re.sub(r"\n\s*", "", pattern) + r")s?(?: \d+)?$")
    for kind, pattern in _KINDS.items()
}
_KEY_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")
# These keys hold an identifier in one payload and a description in the next, so the value has to be read.
_DOUBTFUL_KEY = re.compile(rf"\b(?:{_RELATION}|surgeon|name|age|born|id|user|location|date)s?$")
_LONGEST_KEY = 80
_NO_VALUE = {"", "none", "null", "unknown", "n/a", "na", "true", "false", "yes", "no", "missing", "required"}
_NUMBERED = {"SSN", "MRN", "HEALTH_PLAN", "ACCOUNT", "CREDIT_CARD", "IBAN", "LICENSE", "DEVICE", "ID", "PHONE", "DATE"}


def key_words(key: str) -> str:
    """`patientMRN` as `patient mrn`. A key that was itself redacted, such as `[PERSON]`, labels nothing."""
    key = PLACEHOLDER.sub(lambda match: " " if match["type"] in BUILT_IN_ENTITIES else match[0], key[-_LONGEST_KEY:])
    return " ".join(_KEY_WORD.findall(plain_spelling(key))).lower()


def kind_of_key(key: str) -> str | None:
    """The type of identifier that a key announces, if any."""
    words = key_words(key)
    return next((kind for kind, pattern in _KEY_PATTERNS.items() if pattern.search(words)), None)


def among(key: str, keys: Iterable[str]) -> str:
    """The label that a key is beside others: "day" is part of a date if there is a month, and "month" beside either."""
    others = {"day": {"month"}, "month": {"day", "year"}}.get(key.lower(), set())
    return f"date {key}" if others and not others.isdisjoint(map(str.lower, keys)) else key


def is_telling(key: str) -> bool:
    """Whether a key has any bearing on its value being an identifier."""
    return len(key) <= _LONGEST_KEY and bool(kind_of_key(key) or _DOUBTFUL_KEY.search(key_words(key)))


def kind_of_value(key: str, value: str) -> str | None:
    """The type of identifier that a whole value is, going by its key. "unknown" under `mrn` is none."""
    kind = kind_of_key(key)
    if kind is None or value.strip().lower() in _NO_VALUE:
        return None
    if kind == "DATE" and re.search(r"day|month|\b(?:dd|mm)$", key_words(key)) and re.fullmatch(r"\d\d?", value):
        return kind
    if kind in _NUMBERED and not any(map(str.isdigit, value)):
        return None
    # Notes under `rx`, a bare year under `visit_date` and "in 2 weeks" are read as ordinary text.
    if kind in _NUMBERED and re.search(r"(?i)[a-z]{4,} | [a-z]{4,}|\d ?mg\b", value):
        return None
    if kind in _NUMBERED and len(value) < 3 and not re.search(rf"(?:{_NUMBER}|mrn)$", key_words(key)):
        return None  # A count, as in {"claims": 2}.
    if (kind == "EMAIL" and "@" not in value) or (kind == "IP_ADDRESS" and value.isalpha()):
        return None
    if kind == "DATE" and re.fullmatch(r"(?:19|20)\d\d", value):
        return None
    return kind
