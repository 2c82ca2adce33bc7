"""A stand-in for the planner's model, which finds in every prompt one email to bob@acme.com."""

import json
from http.server import BaseHTTPRequestHandler

ANSWERS = {"lookups": [], "actions": ["send_email"], "calls": [{"to": ["bob@acme.com"], "cc": [], "times": 1}]}


class Planner(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        content = json.dumps({key: ANSWERS[key] for key in schema["properties"]}) if schema else "Yes"
        choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": content}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())
