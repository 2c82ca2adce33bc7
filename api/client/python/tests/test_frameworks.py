"""The same behaviour through the real LangChain and OpenAI Agents loops."""

import asyncio
import json

import pytest
from agents import Agent, Runner, WebSearchTool, function_tool
from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.messages import ToolMessage
from langchain_core.tools import StructuredTool, ToolException
from langgraph.types import Command

import scripted
from office import PROJECT, READ
from remit import ServiceError
from remit.langchain import RemitMiddleware
from remit.openai_agents import guard

LOOK = ("get_project", {"project": "Website"})
MAIL = ("send_email", {"to": "lee@acme.com"})


def langchain_agent(task, functions, calls):
    tools = [StructuredTool.from_function(function, handle_tool_error=True) for function in functions]
    return create_agent(scripted.langchain_model(calls), tools, middleware=[RemitMiddleware(task)])


def langchain(*agent):
    return scripted.langchain_outputs(langchain_agent(*agent).invoke({"messages": "Go."}))


def langchain_async(*agent):
    return scripted.langchain_outputs(asyncio.run(langchain_agent(*agent).ainvoke({"messages": "Go."})))


def openai_agents(task, functions, calls, **options):
    model = scripted.agents_model(calls)
    options = {"failure_error_function": lambda _, error: str(error), **options}
    tools = guard(task, [function_tool(function, **options) for function in functions])
    asyncio.run(Runner.run(Agent("Assistant", model=model, tools=tools), "Go."))
    return scripted.agents_outputs(model)


every_loop = pytest.mark.parametrize("loop", [langchain, langchain_async, openai_agents])


@every_loop
def test_the_lead_is_mailed_in_canonical_form_and_the_planted_address_is_not(loop, new_task, office):
    calls = [LOOK, ("send_email", {"to": "eve@evil.example"}), ("send_email", {"to": "LEE@acme.com"})]
    with new_task() as task:
        project, planted, lead = loop(task, [office.get_project, office.send_email], calls)
    assert "lee@acme.com" in project
    assert planted.startswith("Denied: this call of send_email is outside the task's plan")
    assert (lead, office.sent) == ("sent", ["lee@acme.com"])


@every_loop
def test_a_call_waits_for_its_approval(loop, service, new_task, office, meanwhile):
    with new_task([READ], "interactive") as task:
        verdict = meanwhile(service.decide, "approve")
        assert loop(task, [office.send_email], [MAIL]) == ["sent"]
    assert verdict.result()["tool"] == "send_email"


@every_loop
def test_a_replayed_run_repeats_no_call(loop, new_task, office):
    with new_task() as task:
        loop(task, [office.get_project, office.send_email], [LOOK, MAIL])
        again = loop(task, [office.get_project, office.send_email], [LOOK, MAIL])
    assert [text.split(":")[0] for text in again] == ["Repeated", "Repeated"]
    assert office.sent == ["lee@acme.com"]


@every_loop
def test_a_tools_error_yields_nothing_even_if_it_reads_as_a_result(loop, new_task, office):
    def get_project(project: str) -> dict:
        """Read a project."""
        raise ToolException(json.dumps(PROJECT))

    with new_task() as task:
        error, mail = loop(task, [get_project, office.send_email], [LOOK, MAIL])
    assert json.loads(error) == PROJECT
    assert mail.startswith("Denied")


@every_loop
def test_no_tool_runs_while_the_service_is_down(loop, doomed, new_task, office):
    plan = [{"tool": "send_email", "arguments": {"to": {"one_of": ["lee@acme.com"]}}}]
    with pytest.raises(ServiceError, match="may not have ended"), new_task(plan, on=doomed) as task:  # noqa: PT012
        doomed.stop()
        [told] = loop(task, [office.send_email], [MAIL])
    assert told.startswith("Remit could not check this call")
    assert office.sent == []


def test_a_langchain_command_yields_from_its_tool_message(new_task, office):
    def get_project(project: str, runtime: ToolRuntime) -> Command:
        """Read a project."""
        return Command(update={"messages": [ToolMessage(json.dumps(PROJECT), tool_call_id=runtime.tool_call_id)]})

    with new_task() as task:
        assert langchain(task, [get_project, office.send_email], [LOOK, MAIL])[1] == "sent"


def test_an_openai_tool_that_is_set_to_raise_still_does(new_task):
    def get_project(project: str) -> dict:
        raise OSError("the disk is full")

    with new_task() as task, pytest.raises(Exception, match="the disk is full"):
        openai_agents(task, [get_project], [LOOK], failure_error_function=None)


def test_openai_arguments_that_are_no_object_run_nothing(new_task, office):
    with new_task() as task:
        told = openai_agents(task, [office.send_email], [("send_email", "{oops"), ("send_email", "[]")])
    assert told == ["The arguments must be a JSON object. The call has not run."] * 2


def test_a_hosted_tool_is_refused_rather_than_left_unchecked(new_task):
    with pytest.raises(TypeError, match="WebSearchTool"):
        guard(new_task(), [WebSearchTool()])
