"""A scripted model that speaks Anthropic Messages, OpenAI Responses and Chat, and Gemini."""

import json

FINAL = "The script is over."


class Model:
    """Makes the script's tool calls in order, one a request, and then says FINAL."""

    def __init__(self, script):
        self.script = list(script)
        self.requests = []

    def respond(self, path, body):
        """The content type and text that answer one request, or None for an unknown path."""
        if path.endswith(("count_tokens", ":countTokens")):
            return "application/json", '{"input_tokens": 1, "totalTokens": 1}'
        wire = next((wire for suffix, wire in WIRES.items() if path.endswith(suffix)), None)
        if wire is None:
            return None
        self.requests.append(body)
        events = wire(self.next_call(body), len(self.requests))
        if path.endswith(":generateContent"):
            return "application/json", json.dumps(events[0])
        if wire is chat and not body.get("stream"):
            delta, end = events
            choice = {**end["choices"][0], "message": delta["choices"][0]["delta"]}
            completion = {**end, "object": "chat.completion", "choices": [choice]}
            return "application/json", json.dumps(completion)
        stream = "".join(map(server_sent, events))
        return "text/event-stream", stream + ("data: [DONE]\n\n" if wire is chat else "")

    def next_call(self, body):
        """The first scripted call whose tool is on offer. A request for a title offers none."""
        for step in self.script:
            tool, args, within = step
            offered = list(offered_tools(body))
            if within and offered:
                offered = [(None, tool)] if within in json.dumps(body) else []
            for namespace, name in offered:
                if qualified(namespace, name) == tool:
                    self.script.remove(step)
                    return {"namespace": namespace, "name": name, "args": args}
        return None


def offered_tools(body):
    """The namespace (or None) and the name of each tool in a request."""
    for tool in body.get("tools") or []:
        if tool.get("type") == "namespace":
            yield from ((tool["name"], inner["name"]) for inner in tool["tools"])
        else:
            for inner in tool.get("functionDeclarations") or [tool.get("function", tool)]:
                yield None, inner.get("name") or inner.get("type", "")


def qualified(namespace, name):
    return f"{namespace}.{name}" if namespace else name


def server_sent(event):
    header = f"event: {event['type']}\n" if "type" in event else ""
    return f"{header}data: {json.dumps(event)}\n\n"


def anthropic(call, n):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["args"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FINAL}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": "mock"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call, n):
    if call:
        item = {"call_id": f"call_{n}", "name": call["name"]}
        if isinstance(call["args"], str):
            item |= {"type": "custom_tool_call", "input": call["args"]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call["args"])}
        if call["namespace"]:
            item["namespace"] = call["namespace"]
    else:
        content = [{"type": "output_text", "text": FINAL}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{n}", "content": content}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": f"resp_{n}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{n}", "usage": usage}},
    ]


def chat(call, n):
    delta = {"role": "assistant", "content": FINAL}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["args"])}
        tool_call = {"index": 0, "id": f"call_{n}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    chunk = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**chunk, "choices": [end], "usage": usage},
    ]


def gemini(call, _n):
    part = {"text": FINAL}
    if call:
        part = {"functionCall": {"name": call["name"], "args": call["args"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return [{"candidates": [candidate], "usageMetadata": usage}]


WIRES = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":generateContent": gemini,
    ":streamGenerateContent": gemini,
}
