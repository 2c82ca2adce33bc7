"""Attaching, and when a task outlives its block."""

import asyncio

import pytest
from agents import Agent, Runner, function_tool
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver

import scripted
from harness import Service, configure, eventually
from office import CATALOG, READ
from remit import Denied, Pending, RemitError, ServiceError
from remit.langchain import RemitMiddleware
from remit.openai_agents import guard, resume

BOB = {"to": "bob@acme.com"}
LOOK = ("get_project", {"project": "Website"})


def test_a_pending_call_leaves_the_task_live_and_runs_after_attaching(service, new_task, office):
    with pytest.raises(Pending) as pending, new_task([READ], "interactive", pause=True) as task:
        task.call("send_email", BOB, pytest.fail)
    question = pending.value.question
    assert service.remit.approval(question.approval_id)["arguments"] == BOB
    with pytest.raises(ServiceError, match="may not give verdicts"):
        service.remit.decide(question.approval_id, "approve")
    service.approver.decide(question.approval_id, "approve")
    with service.remit.attach(question.task_id) as again:
        again.call("send_email", BOB, office.send_email, call_id=question.call_id)
        with pytest.raises(RemitError, match="gives no token"):
            _ = again.token
    assert (office.sent, service.status(task.id)) == (["bob@acme.com"], "completed")


def test_a_key_gives_the_same_task_and_token_again(service, new_task):
    with new_task(key="thread é 1") as first:
        first.detach()
    with new_task(key="thread é 1") as again:
        assert (again.id, again.token) == (first.id, first.token)
    assert service.status(first.id) == "completed"


def test_a_task_that_expired_meanwhile_cannot_be_attached_to(service, new_task):
    with new_task(ttl="1s") as task:
        task.detach()
    eventually(lambda: service.status(task.id) == "expired", "the task to expire")
    with pytest.raises(Denied, match="the task is expired"), service.remit.attach(task.id, pause=True):
        pytest.fail("the block ran")
    with pytest.raises(ServiceError, match="t_none"), service.remit.attach("t_none"):
        pytest.fail("the block ran")


def test_a_question_that_timed_out_meanwhile_is_not_asked_again(tmp_path, new_task):
    policy = {"auto_approve": ["read"], "approval_timeout": "1s"}
    with Service(configure(tmp_path, [CATALOG], policy=policy)) as hasty:
        with pytest.raises(Pending), new_task([READ], "interactive", on=hasty, pause=True) as task:
            task.call("send_email", BOB, pytest.fail, call_id="one")
        eventually(lambda: not hasty.get("/approvals", status="pending")["items"], "the question to time out")
        with hasty.remit.attach(task.id, pause=True) as again, pytest.raises(Denied):
            again.call("send_email", BOB, pytest.fail, call_id="one")


def test_a_failure_revokes_a_task_even_if_it_has_a_question(service, new_task):
    with pytest.raises(OSError, match="full"), new_task([READ], "interactive", pause=True) as task:  # noqa: PT012
        with pytest.raises(Pending):
            task.call("send_email", BOB, pytest.fail)
        raise OSError("the disk is full")
    assert service.status(task.id) == "revoked"


def test_another_middlewares_interrupt_leaves_the_task_live(service, new_task, office):
    with new_task(pause=True) as task:
        middleware = [HumanInTheLoopMiddleware({"get_project": True}), RemitMiddleware(task)]
        model = scripted.langchain_model([LOOK])
        agent = create_agent(model, [office.get_project], middleware=middleware, checkpointer=InMemorySaver())
        assert "__interrupt__" in agent.invoke({"messages": "Go."}, {"configurable": {"thread_id": "1"}})
    assert service.status(task.id) == "active"


@pytest.mark.parametrize(("answer", "status"), [(None, "active"), ("approve", "completed"), ("reject", "completed")])
def test_a_tools_own_approval_keeps_the_task_live_until_it_is_answered(answer, status, service, new_task, office):
    with new_task(pause=True) as task:
        tools = guard(task, [function_tool(office.get_project, needs_approval=True)])
        agent = Agent("Assistant", model=scripted.agents_model([LOOK]), tools=tools)
        result = asyncio.run(Runner.run(agent, "Go."))
        [paused] = result.interruptions
        if answer:
            state = result.to_state()
            getattr(state, answer)(paused)
            assert asyncio.run(Runner.run(agent, state)).final_output == "Done."
    assert service.status(task.id) == status


def test_a_later_messages_plan_interrupts_the_graph_and_its_denial_lets_the_run_go_on(service, new_task):
    config = {"configurable": {"thread_id": "1"}}
    mail = {"tool": "send_email", "arguments": {"to": {"one_of": ["bob@acme.com"]}}}
    with new_task([READ], "interactive", pause=True) as task:
        task.message("Mail Bob.", permissions=[mail])
        middleware = [RemitMiddleware(task)]
        agent = create_agent(scripted.langchain_model([]), middleware=middleware, checkpointer=InMemorySaver())
        [paused] = agent.invoke({"messages": "Mail Bob."}, config)["__interrupt__"]
        service.approver.decide(paused.value["remit"]["approval_id"], "deny")
        assert agent.invoke(None, config)["messages"][-1].text == "Done."
    assert service.status(task.id) == "completed"


def test_a_malformed_call_that_the_sdk_interrupts_by_itself_keeps_the_task_and_is_refused(service, new_task, office):
    model = scripted.agents_model([("send_email", "{oops")])
    with new_task(pause=True) as task:
        agent = Agent("Assistant", model=model, tools=guard(task, [function_tool(office.send_email)]))
        state = asyncio.run(Runner.run(agent, "Go.")).to_state()
    assert service.status(task.id) == "active"
    asyncio.run(Runner.run(agent, asyncio.run(resume(state))))
    assert scripted.agents_outputs(model) == ["The arguments must be a JSON object. The call has not run."]
