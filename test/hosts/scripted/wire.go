package scripted

import "encoding/json/v2"

// Done is what the model says when its script has run out.
const Done = "The script has ended."

type object = map[string]any

// wire gives the events of a reply that makes a call, or that says [Done] when the call is nil.
type wire func(id string, call *Call) []object

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func messages(id string, call *Call) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": Done}, "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": call.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(call.Input)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responses(id string, call *Call) []object {
	item := object{"type": "message", "role": "assistant", "id": id, "content": []object{{"type": "output_text", "text": Done}}}
	if call != nil {
		item = object{"type": "function_call", "call_id": id, "name": call.Tool, "arguments": encode(call.Input)}
		if text, isText := call.Input.(string); isText {
			item = object{"type": "custom_tool_call", "call_id": id, "name": call.Tool, "input": text}
		}
		if call.Namespace != "" {
			item["namespace"] = call.Namespace
		}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func gemini(_ string, call *Call) []object {
	part := object{"text": Done}
	if call != nil {
		part = object{"functionCall": object{"name": call.Tool, "args": call.Input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}
