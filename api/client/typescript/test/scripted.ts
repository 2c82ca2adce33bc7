/** A model that makes given calls in the SDK's real loop. The SDK sends no telemetry unless an integration is registered. */
import { simulateReadableStream } from "ai";
import { MockLanguageModelV4 } from "ai/test";

export type Call = [tool: string, input: object];
type Prompt = MockLanguageModelV4["doGenerateCalls"][number]["prompt"];

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** Each turn is a list of parallel calls. The history says which turn is next, so a run can resume in another process. */
export function scripted(...turns: Call[][]): MockLanguageModelV4 {
  const next = (prompt: Prompt) => {
    const turn = prompt.filter(({ role }) => role === "assistant").length;
    const calls = (turns[turn] ?? []).map(([toolName, input], i) => ({
      type: "tool-call" as const,
      toolCallId: `call_${turn}_${i}`,
      toolName,
      input: JSON.stringify(input),
    }));
    return { calls, finishReason: { unified: calls.length ? ("tool-calls" as const) : ("stop" as const), raw: undefined } };
  };
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const { calls, finishReason } = next(prompt);
      return { content: calls.length ? calls : [{ type: "text", text: "Done." }], finishReason, usage, warnings: [] };
    },
    async doStream({ prompt }) {
      const { calls, finishReason } = next(prompt);
      return { stream: simulateReadableStream({ chunks: [...calls, { type: "finish" as const, finishReason, usage }] }) };
    },
  });
}

/** Gives the tool results that a model was last shown, in the order of its calls. */
export function told(model: MockLanguageModelV4): string[] {
  const { prompt } = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1)!;
  return prompt
    .flatMap((message) => (message.role === "tool" ? message.content : []))
    .filter((part) => part.type === "tool-result")
    .toSorted((a, b) => a.toolCallId.localeCompare(b.toolCallId))
    .map(({ output }) => ("value" in output && typeof output.value === "string" ? output.value : JSON.stringify(output)));
}
