"""The policy that is downloaded is the one that was tried."""

import pytest
from presidio_anonymizer import OperatorConfig

from adk_memory import PrivacyPolicy, redact_phi
from adk_memory.console.policy_text import policy_text
from adk_memory.errors import UnsupportedError
from adk_memory.privacy.presets import policy_for
from tests.support.manual import ROOT, blocks


def test_a_policy_with_recognizers_and_operators_of_its_own(tmp_path):
    (file := tmp_path / "policy.yaml").write_text(blocks(ROOT / "docs/privacy.md", "yaml")[0])
    said = "Mail desk@example.org about Project Heron, badge zq17 and card 4111111111111111."
    before = redact_phi(said, policy=file)
    file.write_text(policy_text(policy_for(file)))
    assert redact_phi(said, policy=file) == before != redact_phi(said)


def test_a_secret_is_not_written_out():
    with pytest.raises(UnsupportedError, match="a secret of its own"):
        policy_text(PrivacyPolicy(operators={"PHONE": OperatorConfig("encrypt", {"key": "0123456789abcdef"})}))
