"""One leg of an agent's run, in a process of its own. Usage: worker.py LOOP FOLDER OPTIONS

The folder holds all that outlives it: the task's id, the framework's checkpoint, and the mail that was sent.
It prints what the run waits for, or what the model was told.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from remit import Denied, Remit

os.environ.update(LANGSMITH_TRACING="false", OPENAI_AGENTS_DISABLE_TRACING="1")
loop, folder, options = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
saved_id = folder / "task"
resumes = saved_id.exists()
calls = [(f"call_{i}", {"to": to}) for i, to in enumerate(options["to"])]


def send_email(to: str) -> str:
    """Send an email."""
    if options.get("crash"):
        os._exit(9)
    with (folder / "sent").open("a") as sent:
        print(to, file=sent)
    return "sent"


def langgraph(task):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
    from langchain_core.messages import AIMessage, ToolMessage
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.types import Command

    from remit.langchain import RemitMiddleware

    class Model(FakeMessagesListChatModel):
        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *args, **more):
            self.i = int(isinstance(messages[-1], ToolMessage))
            return super()._generate(messages, *args, **more)

    turn = AIMessage("", tool_calls=[{"name": "send_email", "args": a, "id": i} for i, a in calls])
    model = Model(responses=[turn, AIMessage("Done.")])
    config, path = {"configurable": {"thread_id": "1"}}, str(folder / "checkpoint")
    given = {"messages": "Go."} if not resumes else Command(resume="approve") if options.get("approve") else None

    def agent(saver):
        return create_agent(model, [send_email], middleware=[RemitMiddleware(task)], checkpointer=saver)

    async def later():
        async with AsyncSqliteSaver.from_conn_string(path) as saver:
            return await agent(saver).ainvoke(given, config)

    if loop == "langgraph":
        with SqliteSaver.from_conn_string(path) as saver:
            state = agent(saver).invoke(given, config)
    else:
        state = asyncio.run(later())
    if "__interrupt__" in state:
        return {"waits": sorted(paused.value["remit"]["approval_id"] for paused in state["__interrupt__"])}
    return {"told": [message.text for message in state["messages"] if isinstance(message, ToolMessage)]}


async def openai_agents(task):
    from agents import Agent, Runner, RunState, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    from remit.openai_agents import guard, resume

    turns = [[function_call("send_email", a, call_id=i) for i, a in calls], [assistant_message("Done.")]]
    model = ScriptedModel(turns[resumes:])
    agent = Agent("Assistant", model=model, tools=guard(task, [function_tool(send_email)]))
    checkpoint = folder / "checkpoint"
    given = await RunState.from_string(agent, checkpoint.read_text()) if resumes else "Go."
    if options.get("approve"):
        for paused in given.get_interruptions():
            given.approve(paused)
    elif resumes and not options.get("as_it_is"):
        await resume(given)
    result = await Runner.run(agent, given)
    if result.interruptions:
        checkpoint.write_text(result.to_state().to_string())
        return {"waits": sorted(question.approval_id for question in task.questions if question.call_id)}
    outputs = [item for item in model.last_call.input if item.get("type") == "function_call_output"]
    return {"told": [item["output"] for item in sorted(outputs, key=lambda item: item["call_id"])]}


remit = Remit()
new = {"user": "anne", "permissions": options["plan"], "ttl": options.get("ttl"), "pause": True}
try:
    with remit.attach(saved_id.read_text(), pause=True) if resumes else remit.task("Mail.", **new) as task:
        saved_id.write_text(task.id)
        outcome = asyncio.run(openai_agents(task)) if loop == "openai-agents" else langgraph(task)
except Denied as reason:
    outcome = {"denied": str(reason)}
print(json.dumps(outcome))
