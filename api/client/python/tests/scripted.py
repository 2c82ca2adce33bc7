"""Chat models that make given calls, one a turn, in the frameworks' real loops. Importing this turns tracing off."""

import os

import agents
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage, ToolMessage

os.environ.update(LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false", LANGSMITH_TRACING_V2="false")
agents.set_tracing_disabled(True)


def _numbered(calls):
    """A call is (tool, arguments) or (tool, arguments, id)."""
    return [(*call, f"call_{i}")[:3] for i, call in enumerate(calls)]


class _Chat(FakeMessagesListChatModel):
    def bind_tools(self, tools, **_):
        return self


def langchain_model(calls):
    turns = [AIMessage("", tool_calls=[{"name": n, "args": a, "id": i}]) for n, a, i in _numbered(calls)]
    return _Chat(responses=[*turns, AIMessage("Done.")])


def langchain_outputs(state):
    return [message.text for message in state["messages"] if isinstance(message, ToolMessage)]


def agents_model(calls):
    return ScriptedModel(
        [*([function_call(n, a, call_id=i)] for n, a, i in _numbered(calls)), [assistant_message("Done.")]]
    )


def agents_outputs(model):
    """Give the tool outputs that the model was shown."""
    outputs = [item["output"] for item in model.last_call.input if item.get("type") == "function_call_output"]
    return [output if isinstance(output, str) else "".join(part["text"] for part in output) for output in outputs]
